// Pointers in passes, failed builds and the cache of programs.
#include "base/error.hpp"
#include "opencl/binary_cache.hpp"
#include "opencl/device.hpp"
#include "opencl/launch.hpp"
#include "runtime/batch.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/opencl.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bw::test {
namespace {

using testing::ElementsAre;

struct Part {
    int16_t scale[3];
    const int *from;
};

struct Job {
    bool flag;
    Part parts[2];
    int *to;
};

constexpr const char *kJobSource = R"(
typedef struct { short scale[3]; __global const int *from; } Part;
typedef struct { bool flag; Part parts[2]; __global int *to; } Job;
__kernel void run(BW_PARAMETERS) {
    BW_UNPACK(Job, job);
    job->to[0] = job->parts[0].from[0] * job->parts[0].scale[2];
    job->to[1] = job->parts[1].from ? -1 : ANSWER;
})";

TEST(OpenClPointers, AreFoundInNestedStructsAndArrays) {
    EXPECT_THAT(opencl::find_pointers<Job>(), ElementsAre(false, false, true, false, true, true));
}

class OpenClKernel : public testing::Test {
protected:
    void SetUp() override { require_opencl(); }

    static std::array<int, 4> run(const std::string &answer) {
        std::array numbers{10, 20, 30, 40};
        const auto device = opencl::open_device(0, opencl::Kind::any);
        Batch batch(std::make_shared<BufferPool>(device), device->make_queue());
        int *on_device = batch.allocate<int>(numbers.size());
        batch.queue().copy_bytes(on_device, numbers.data(), sizeof numbers);
        opencl::kernel_queue(batch.queue())
            .launch({kJobSource, opencl::define("ANSWER", answer), {1, 1}, {1, 1}},
                    Job{true, {{{1, 2, 3}, on_device + 1}, {}}, on_device + 2});
        batch.queue().copy_bytes(numbers.data(), on_device, sizeof numbers);
        batch.queue().finish();
        return numbers;
    }
};

TEST_F(OpenClKernel, GetsPointersIntoBuffersAndNullOnes) {
    EXPECT_THAT(run("7"), ElementsAre(10, 20, 60, 7));
    EXPECT_THAT(run("8"), ElementsAre(10, 20, 60, 8));
}

TEST_F(OpenClKernel, ThatDoesNotBuildIsReportedWithTheLog) {
    EXPECT_THAT([] { run("no_such_name"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("no_such_name")));
}

TEST_F(OpenClKernel, IsRefusedToAForkedChildRatherThanLeftWaiting) {
    const pid_t child = fork();
    if (child == 0)
        _exit(error_of([] { run("7"); }).find("forked") == std::string::npos);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST_F(OpenClKernel, MayRunOnTwoQueuesAtOnceWithGridsThatGrow) {
    constexpr const char *kSource = R"(
        typedef struct { long steps; __global volatile int *count; } Tally;
        __kernel void run(BW_PARAMETERS) {
            BW_UNPACK(Tally, tally);
            for (int step = 0; step < tally->steps; ++step)
                atomic_inc(tally->count);
        })";
    struct Tally {
        int64_t steps;
        int *count;
    };
    constexpr int kLong = 10'000'000, kWidest = 20;
    const auto device = opencl::open_device(0, opencl::Kind::any);
    const auto pool = std::make_shared<BufferPool>(device);
    Batch slow(pool, device->make_queue()), quick(pool, device->make_queue());
    const Tally long_run{kLong, slow.allocate<int>(1)}, short_run{1, quick.allocate<int>(1)};
    const auto launch = [&](Batch &batch, int width, const Tally &tally) {
        opencl::kernel_queue(batch.queue()).launch({kSource, "", {width, 1}, {1, 1}}, tally);
    };
    const auto total = [](Batch &batch, const Tally &tally) {
        int count = 0;
        batch.queue().copy_bytes(&count, tally.count, sizeof count);
        batch.queue().finish();
        return count;
    };
    slow.queue().fill(long_run.count, 0, sizeof(int));
    quick.queue().fill(short_run.count, 0, sizeof(int));
    launch(slow, 1, long_run);
    for (int width = 1; width <= kWidest; ++width)
        launch(quick, width, short_run);
    EXPECT_EQ(total(quick, short_run), kWidest * (kWidest + 1) / 2);
    EXPECT_EQ(total(slow, long_run), kLong);
}

TEST_F(OpenClKernel, RunsEachWorkGroupOnceInPartsOfAnySize) {
    constexpr const char *kSource = R"(
        typedef struct { long unused; __global int *places, *part_sizes; } Census;
        __kernel void run(BW_PARAMETERS) {
            BW_UNPACK(Census, census);
            const int place = 7 * BW_GROUP(1) + BW_GROUP(0);
            atomic_add(census->places + place, place);
            census->part_sizes[place] = get_num_groups(0) * get_num_groups(1);
        })";
    struct Census {
        int64_t unused;
        int *places, *part_sizes;
    };
    constexpr int kGroups = 7 * 5;
    const auto device = opencl::open_device(0, opencl::Kind::any);
    for (const int affordable : {1, 3, 15, kGroups}) {
        std::array<int, std::size_t{2} * kGroups> results{};
        Batch batch(std::make_shared<BufferPool>(device), device->make_queue());
        opencl::KernelQueue &queue = opencl::kernel_queue(batch.queue());
        int *on_device = batch.allocate<int>(results.size());
        queue.fill(on_device, 0, sizeof results);
        queue.launch({kSource, "", {7, 5}, {4, 2}, 0, queue.limits().total_steps / 32 / affordable},
                     Census{0, on_device, on_device + kGroups});
        queue.copy_bytes(results.data(), on_device, sizeof results);
        queue.finish();
        for (int place = 0; place < kGroups; ++place) {
            EXPECT_EQ(results[place], 4 * 2 * place) << "in parts of " << affordable;
            EXPECT_LE(results[kGroups + place], affordable);
        }
        EXPECT_GT(results[kGroups], affordable / 2);
    }
}

// A turn of the shortest loop in our kernels takes six steps. llvmpipe would cut a longer one
// short.
TEST_F(OpenClKernel, RunsTheLongestLoopThatALaunchMayHaveToItsEnd) {
    constexpr const char *kSource = R"(
        typedef struct { long turns; __global uint *state; } Loop;
        __kernel void run(BW_PARAMETERS) {
            BW_UNPACK(Loop, loop);
            uint state = 1;
            for (int turn = 0; turn < loop->turns; ++turn)
                state = 3 * state + turn;
            *loop->state = state;
        })";
    struct Loop {
        int64_t turns;
        uint32_t *state;
    };
    const auto device = opencl::open_device(0, opencl::Kind::any);
    uint32_t state = 0;
    Batch batch(std::make_shared<BufferPool>(device), device->make_queue());
    opencl::KernelQueue &queue = opencl::kernel_queue(batch.queue());
    const Loop loop{queue.limits().item_steps / 6, batch.allocate<uint32_t>(1)};
    queue.launch({kSource, "", {1, 1}, {1, 1}}, loop);
    queue.copy_bytes(&state, loop.state, sizeof state);
    queue.finish();
    uint32_t expected = 1;
    for (int turn = 0; turn < loop.turns; ++turn)
        expected = 3 * expected + turn;
    EXPECT_EQ(state, expected);
}

TEST_F(OpenClKernel, SearchesInPartsWhatIsTooLongForOneLaunch) {
    if (!opencl::list_devices().front().is_gpu)
        GTEST_SKIP() << "it takes too long on a CPU";
    const Shape shape{4096, 2176};
    const TestPicture current(shape, speckle(1, 8, 256));
    const TestPicture reference(shape, speckle(2, 8, 256));
    const std::string options = "search=full:goal=coding:subpel=1:block=64:range=64:backend=";
    EXPECT_TRUE(same_field(estimate(options + "opencl", current, reference),
                           estimate(options + "cpu", current, reference)));
}

TEST(OpenClCache, ReturnsOnlyWhatIsWholeAndOfTheSameRecipe) {
    const std::filesystem::path folder = testing::TempDir() + "binaries" + std::to_string(getpid());
    const std::string binary("a\nbinary\0with a zero", 20);
    const opencl::CachedBinary cached(folder, "recipe");
    EXPECT_EQ(cached.load(), "");
    cached.store(binary);
    EXPECT_EQ(opencl::CachedBinary(folder, "recipe").load(), binary);
    EXPECT_EQ(opencl::CachedBinary(folder, "another").load(), "");

    const std::filesystem::path file = *std::filesystem::directory_iterator(folder);
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
    EXPECT_EQ(cached.load(), "");

    const opencl::CachedBinary unwritable(file / "below a file", "recipe");
    unwritable.store(binary);
    EXPECT_EQ(unwritable.load(), "");
    std::filesystem::remove_all(folder);
}

} // namespace
} // namespace bw::test
