// The C API of filters, with oil paint. Its own functions say what the pictures must be.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <gmock/gmock.h>

#include <thread>
#include <tuple>

namespace bw::test {
namespace {

using testing::HasSubstr;

bw_frame frame_of(const bw_image &image, int64_t number = 0) {
    return {.size = sizeof(bw_frame), .image = &image, .pts = number, .source = number};
}

blockwarp::Frame filtered(const blockwarp::Filter &filter, const bw_image &image) {
    filter.send(frame_of(image));
    filter.end_stream();
    return filter.receive();
}

BW_TEST_ON(all_targets, FilterApi);

TEST_P(FilterApi, PaintsAsThePaintFunctionsDoWithAlphaAndFields) {
    const blockwarp::Filter filter("oilpaint", on_target("radius=3"));
    for (const Shape shape : {Shape{33, 18, 8, BW_FORMAT_RGBA}, {20, 22, 10, BW_FORMAT_YUV420}}) {
        for (const auto order : {BW_FIELD_ORDER_PROGRESSIVE, BW_FIELD_ORDER_TOP_FIRST}) {
            FramePicture picture(shape, texture(1, shape.depth), BW_ALPHA_STRAIGHT, order);
            const blockwarp::Frame result = filtered(filter, picture.view);
            picture.paint("radius=3:backend=reference");
            for (int index = 0; index <= Image::kAlpha; ++index)
                EXPECT_EQ(samples_of(*result->image, index), picture.samples(index));
        }
    }
}

TEST_P(FilterApi, AResultOutlivesItsFilterAndIsCopiedToAnyMemory) {
    constexpr Shape kShape{50, 30, 8, BW_FORMAT_NV12};
    const TestPicture source(kShape, texture(1, 8));
    const TestPicture expected = painted("backend=reference", kShape, texture(1, 8));
    std::vector<bw_memory> memories{BW_MEMORY_PINNED};
    if (GetParam().backend == Backend::cuda)
        memories.push_back(BW_MEMORY_CUDA);

    const auto pool = open_pool();
    Batch batch(pool, pool->device().make_queue());
    for (const bw_memory from : memories) {
        for (const bw_memory to : memories) {
            const TestPicture actual = blank(kShape);
            const bw_image target = mirror(batch, actual.view(), to);
            {
                const blockwarp::Frame result =
                    filtered(blockwarp::Filter("oilpaint", on_target("")),
                             mirror(batch, source.view(), from));
                EXPECT_EQ(result->image->memory == BW_MEMORY_CUDA, from == BW_MEMORY_CUDA);
                ASSERT_EQ(bw_frame_copy(&*result, &target), BW_OK);
            }
            copy_planes(batch, actual.view(), target);
            EXPECT_TRUE(same_bytes(actual, expected));
        }
    }
}

TEST_P(FilterApi, ThreadsMayAskForResultsAtOnce) {
    constexpr Shape kShape{40, 24};
    const blockwarp::Filter filter("oilpaint", on_target("async_depth=2"));
    std::vector<std::jthread> threads;
    for (const int number : {0, 1, 2, 3}) {
        threads.emplace_back([&, number] {
            const TestPicture source(kShape, texture(number, 8));
            const Row expected =
                samples_of(painted("backend=reference", kShape, texture(number, 8)).view());
            const bw_frame frame = frame_of(source.view(), number);
            for (int round = 0; round < 5; ++round)
                EXPECT_EQ(samples_of(*filter.render(number, {&frame})->image), expected);
        });
    }
}

TEST_P(FilterApi, ARefusedRequestLeavesRoomForTheNext) {
    const blockwarp::Filter filter("oilpaint", on_target("async_depth=1"));
    const TestPicture source({8, 8}, flat(7));
    const bw_frame frame = frame_of(source.view(), 5);
    EXPECT_THROW(std::ignore = filter.render(6, {&frame}), blockwarp::Error);
    EXPECT_EQ(samples_of(*filter.render(5, {&frame})->image), samples_of(source.view()));
}

TEST(FilterNames, EachListedFilterTakesItsDefaultsAndAnUnknownOneIsRefused) {
    ASSERT_NE(bw_filter_at(0), nullptr);
    for (std::size_t index = 0; const bw_filter_info *info = bw_filter_at(index); ++index) {
        EXPECT_EQ(bw_filter_check(info->name, nullptr), BW_OK);
        EXPECT_STREQ(info->options[info->option_count - 1]->name, "async_depth");
    }
    EXPECT_EQ(bw_filter_check("sepia", ""), BW_ERROR_ARGUMENT);
    EXPECT_THAT(bw_error_message(), HasSubstr("no filter is named 'sepia'"));
    EXPECT_EQ(bw_filter_check(nullptr, ""), BW_ERROR_ARGUMENT);
    EXPECT_EQ(bw_filter_check("oilpaint", "radius=0"), BW_ERROR_OPTION);
}

TEST(FilterResults, ACopyNeedsTheResultItselfAndATargetLikeIt) {
    const TestPicture picture({8, 8}, flat(1));
    const blockwarp::Frame result =
        filtered(blockwarp::Filter("oilpaint", "backend=cpu"), picture.view());
    const bw_frame copy = *result;
    EXPECT_EQ(bw_frame_copy(&copy, &picture.view()), BW_ERROR_ARGUMENT);
    EXPECT_EQ(bw_frame_copy(&*result, &blank({9, 8}).view()), BW_ERROR_ARGUMENT);
    EXPECT_THAT(bw_error_message(), HasSubstr("9x8"));
}

} // namespace
} // namespace bw::test
