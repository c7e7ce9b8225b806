// Many threads in the library at once. The preset `threads` runs these under ThreadSanitizer.
#include "tests/harness/fields.hpp"
#include "tests/harness/jpeg.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <future>
#include <latch>

namespace bw::test {
namespace {

constexpr int kThreads = 8;
constexpr int kEngineThreads = 2;

// What `job` gives for each thread's number, when all threads start it together.
template <class Job>
auto all_at_once(const Job &job) {
    std::latch start(kThreads);
    std::array<std::future<decltype(job(0))>, kThreads> results;
    for (int thread = 0; thread < kThreads; ++thread)
        results[thread] = std::async(std::launch::async, [&, thread] {
            start.arrive_and_wait();
            return job(thread);
        });
    for (const auto &result : results)
        result.wait();
    return results;
}

std::string with_threads(std::string_view options, int threads) {
    return fmt::format("{}:threads={}", options, threads);
}

} // namespace
} // namespace bw::test

BW_TEST_ON(fast_targets, Load);

namespace bw::test {
namespace {

TEST_P(Load, ThreadsWithAnEstimatorEachGetTheFieldsOfOneThread) {
    const auto search = [](int thread, int threads) {
        std::vector<TestPicture> frames;
        frames.reserve(3);
        for (int n = 0; n < 3; ++n)
            frames.emplace_back(Shape{72 + thread, 70}, texture(thread, 8, n * thread, -n));
        const char *options = thread % 2 ? "range=16" : "range=4:search=full:goal=coding";
        return run_stream(on_target(with_threads(options, threads)), frames);
    };
    auto results = all_at_once([&](int thread) { return search(thread, kEngineThreads); });
    for (int thread = 0; thread < kThreads; ++thread) {
        const std::vector<blockwarp::Field> fields = results[thread].get();
        const std::vector<blockwarp::Field> alone = search(thread, 1);
        ASSERT_EQ(fields.size(), 3U);
        for (std::size_t n = 0; n < fields.size(); ++n)
            EXPECT_TRUE(same_field(fields[n], alone[n]));
    }
}

TEST_P(Load, ThreadsWithAPainterEachGetThePicturesOfOneThread) {
    const auto paint = [](int thread, int threads) {
        return painted(on_target(with_threads(fmt::format("radius={}", thread + 1), threads)),
                       {150, 140, 8, BW_FORMAT_RGB}, texture(thread, 8));
    };
    auto results = all_at_once([&](int thread) { return paint(thread, kEngineThreads); });
    for (int thread = 0; thread < kThreads; ++thread)
        EXPECT_TRUE(same_bytes(results[thread].get(), paint(thread, 1)));
}

TEST_P(Load, ThreadsWithADecoderEachGetLibjpegsPixels) {
    const bool on_gpu = GetParam().backend == Backend::cuda;
    const std::string backend = on_gpu ? "backend=cuda" : "backend=reference";
    auto results = all_at_once([&](int thread) {
        const char *schedule = std::array{"auto", "cpu", "gpu", "pipelined"}[thread % 4];
        const blockwarp::JpegDecoder decoder(with_threads(
            fmt::format("{}:profile_file=none:schedule={}", backend, schedule), kEngineThreads));
        const JpegFile file(150 + thread, 140, {}, thread);
        const Sheet sheet(file);
        decoder.decode(file, sheet.view());
        return sheet.is_right();
    });
    for (auto &result : results)
        EXPECT_TRUE(result.get());
}

} // namespace
} // namespace bw::test
