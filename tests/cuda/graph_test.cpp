// Which runs of launches recur, and streams that are long enough to become CUDA graphs.
#include "api/devices.hpp"
#include "cuda/graphs.hpp"
#include "cuda/stream.hpp"
#include "runtime/transfer.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/runtime/passes.h"
#include "tests/temporal/reel.hpp"

namespace bw::test {
namespace {

TEST(LaunchRun, IsTheSameRunInEveryShapeAndSaysWhatDiffers) {
    const auto run_of = [](const char &kernel, const cuda::KernelShape &shape, int parameter = 0) {
        cuda::LaunchRun run;
        run.add(&kernel, shape, std::as_bytes(std::span(&parameter, 1)));
        return run;
    };
    const char kernels[2] = {};
    const cuda::KernelShape shapes[] = {
        {},
        {.blocks = {2, 1, 1}},
        {.blocks = {1, 2, 1}},
        {.blocks = {1, 1, 2}},
        {.threads = {2, 1, 1}},
        {.threads = {1, 2, 1}},
        {.threads = {1, 1, 2}},
        {.shared_bytes = 1},
    };
    for (const auto &a : shapes) {
        const cuda::LaunchRun run = run_of(kernels[0], a);
        EXPECT_FALSE(run.has_kernels_of(run_of(kernels[1], a)));
        EXPECT_TRUE(run.differs_at(0, run_of(kernels[0], a, 1)));
        for (const auto &b : shapes) {
            SCOPED_TRACE(testing::Message() << &a - shapes << " " << &b - shapes);
            EXPECT_TRUE(run.has_kernels_of(run_of(kernels[0], b)));
            EXPECT_EQ(run.differs_at(0, run_of(kernels[0], b)), &a != &b);
        }
    }
}

class CudaGraphs : public testing::Test {
protected:
    void SetUp() override { require_gpu(); }
};

TEST_F(CudaGraphs, OneServesRunsOfEverySizeWhileItsEarlierLaunchesAreQueued) {
    constexpr int kMostRows = 50, kLaunches = 5;
    const TestPicture picture({1, kMostRows, 16}, speckle(1, 16, 5000));
    const auto pool = api::open_device({.backend = Backend::cuda}, nullptr, Log()).pool;
    Batch batch(pool, pool->device().make_queue());
    const Component source = copy_to_device(batch, Image(picture.view()), Planes::all).component(0);

    std::vector<uint32_t> actual(std::size_t{kMostRows} * kLaunches * kMostRows), expected;
    auto *results = batch.allocate<uint32_t>(actual.size());
    batch.queue().fill(results, 0, actual.size() * sizeof actual[0]);
    const auto passed = pool->device().make_event();
    for (int turn = 0; turn < kMostRows; ++turn) {
        const int rows = 1 + turn * 17 % kMostRows;
        for (int launch = 0; launch < kLaunches; ++launch) {
            run(batch, ReducePass{{1, rows}, source, results + expected.size()});
            for (int y = 0; y < kMostRows; ++y)
                expected.push_back(y < rows ? picture.at(0, y) : 0);
        }
        batch.queue().record(*passed); // Ends the run.
    }
    batch.queue().copy_bytes(actual.data(), results, actual.size() * sizeof actual[0]);
    batch.queue().finish();
    EXPECT_EQ(actual, expected);
    EXPECT_EQ(dynamic_cast<cuda::Stream &>(batch.queue()).context().graphs().size(), 1U);
}

TEST_F(CudaGraphs, GiveEachFrameItsOwnFieldThroughChangesOfSize) {
    std::vector<TestPicture> frames;
    frames.reserve(240);
    for (int time = 0; time < 240; ++time)
        frames.emplace_back(Shape{time / 80 == 1 ? 72 : 104, 66},
                            texture(1, 8, time * time % 17, time % 5));
    for (const std::string options : {"range=16", "goal=coding:range=16:dir=both:async_depth=2"}) {
        const auto found = run_stream(options + ":backend=cuda", frames);
        const auto expected = run_stream(options + ":backend=cpu", frames);
        for (size_t frame = 0; frame < frames.size(); ++frame)
            ASSERT_TRUE(same_field(found.at(frame), expected.at(frame))) << options << " " << frame;
    }
}

TEST_F(CudaGraphs, LoseNoFieldWhenLargerPicturesShortenThePipeline) {
    std::vector<TestPicture> frames;
    frames.reserve(60);
    for (int time = 0; time < 60; ++time)
        frames.emplace_back(time / 4 == 6 ? Shape{2048, 1024} : Shape{64, 48},
                            texture(1, 8, time % 7, time % 3));
    const auto found = run_stream("dir=both:backend=cuda", frames);
    const auto expected = run_stream("dir=both:backend=cpu", frames);
    for (size_t frame = 0; frame < frames.size(); ++frame)
        ASSERT_TRUE(same_field(found.at(frame), expected.at(frame))) << frame;
}

TEST_F(CudaGraphs, GiveTheFiltersFrames) {
    const Reel reel{{72, 40, 8, BW_FORMAT_YUV420}, 40, pan(1.5, 4)};
    for (const char *filter : {"denoise", "interpolate", "stabilize"})
        EXPECT_TRUE(filtered(filter, "backend=cuda", reel) == filtered(filter, "backend=cpu", reel))
            << filter;
}

} // namespace
} // namespace bw::test
