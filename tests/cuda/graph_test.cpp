// Which runs of launches recur, and streams that are long enough to become CUDA graphs.
#include "cuda/graphs.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/temporal/reel.hpp"

namespace bw::test {
namespace {

// Otherwise unlike runs would count as one that recurs, and each get a graph that is never reused.
TEST(LaunchRun, HasASignatureThatTellsEveryShapeApart) {
    const auto signature = [](const cuda::KernelShape &shape) {
        cuda::LaunchRun run;
        run.add(nullptr, shape, {});
        return run.signature();
    };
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
    for (const auto &a : shapes)
        for (const auto &b : shapes)
            EXPECT_EQ(signature(a) == signature(b), &a == &b) << &a - shapes << " " << &b - shapes;
}

class CudaGraphs : public testing::Test {
protected:
    void SetUp() override { require_gpu(); }
};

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
