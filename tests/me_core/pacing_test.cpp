// How many searches a stream keeps in flight.
#include "me_core/pacing.hpp"
#include "runtime/host.hpp"
#include "runtime/pipeline.hpp"
#include "tests/harness/pictures.hpp"

#include <gtest/gtest.h>

namespace bw::test {
namespace {

me::Pacing pacing(const char *options, Shape shape, Backend backend = Backend::cuda,
                  bw_memory memory = BW_MEMORY_CUDA) {
    const TestPicture picture(shape, flat(0));
    bw_image view = picture.view();
    view.memory = memory;
    return me::choose_pacing(me::read_settings(options), backend, Image(view, BW_MAX_PICTURE_SIDE));
}

TEST(Pacing, ByDefaultCudaTakesMoreFramesTheLessWorkEachIs) {
    EXPECT_EQ(pacing("", {3840, 2160}).depth, 4);
    EXPECT_EQ(pacing("", {1920, 1080}).depth, 8);
    EXPECT_EQ(pacing("dir=both", {1920, 1080}).depth, 4);
    EXPECT_EQ(pacing("dense=1", {1920, 1080}).depth, 4);
    EXPECT_EQ(pacing("", {640, 360}).depth, 16);
    EXPECT_EQ(pacing("", {1920, 1080}, Backend::cuda, BW_MEMORY_HOST).depth, 6);
}

TEST(Pacing, ItIsFourForPinnedPicturesAndOtherBackEnds) {
    EXPECT_EQ(pacing("", {64, 64}, Backend::cuda, BW_MEMORY_PINNED).depth, 4);
    EXPECT_EQ(pacing("", {64, 64}, Backend::opencl), me::Pacing{4});
    EXPECT_EQ(pacing("", {64, 64}, Backend::cpu), me::Pacing{4});
}

TEST(Pacing, OnlySmallPicturesHaveASlotForEachPictureThatMayBeAlive) {
    EXPECT_EQ(pacing("async_depth=2:dir=both", {640, 360}), (me::Pacing{2, 4}));
    EXPECT_EQ(pacing("async_depth=2", {1280, 720}), (me::Pacing{2, 0}));
}

TEST(Pacing, APipelineThatShrinksIsFullUntilItHasGivenUpTheExcess) {
    const auto pool = std::make_shared<BufferPool>(open_host_device(Backend::cpu, 1));
    Pipeline<int> pipeline(pool, 4);
    for (const int frame : {0, 1, 2})
        pipeline.submit([&](Batch &) { return frame; });
    pipeline.reshape(2, {pool, pool, pool});
    for (const int frame : {0, 1}) {
        ASSERT_TRUE(pipeline.full());
        EXPECT_EQ(pipeline.collect(), frame);
    }
    EXPECT_FALSE(pipeline.full());
}

} // namespace
} // namespace bw::test
