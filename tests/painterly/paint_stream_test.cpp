// Oil paint's API: streams, changes while running, kinds of memory, and what it refuses.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using blockwarp::OilPainter;
using testing::HasSubstr;

BW_TEST_ON(all_targets, PaintStream);

constexpr Shape kShape{45, 31, 8, BW_FORMAT_YUV420};

TEST_P(PaintStream, FinishesFramesInOrderWhileTheirShapeAndTheBrushChange) {
    for (const int depth : {1, 3, 16}) {
        const OilPainter painter(on_target(fmt::format("levels=9:async_depth={}", depth)));
        std::vector<TestPicture> targets;
        std::vector<TestPicture> expected;
        std::size_t received = 0;
        const auto receive = [&] {
            for (; painter.receive(); ++received)
                EXPECT_TRUE(same_bytes(targets.at(received), expected.at(received)));
        };
        for (int frame = 0; frame < 8; ++frame) {
            const Shape shape{40 + frame / 2, 30, 8, frame < 5 ? BW_FORMAT_NV12 : BW_FORMAT_RGB};
            const std::string change = fmt::format("radius={}", 1 + frame % 3);
            expected.push_back(
                painted(change + ":levels=9:backend=reference", shape, texture(frame, 8)));
            painter.adjust(change);
            painter.send(TestPicture(shape, texture(frame, 8)).view(),
                         targets.emplace_back(blank(shape)).view());
            receive();
        }
        painter.end_stream();
        receive();
        EXPECT_EQ(received, 8U);
    }
}

TEST_P(PaintStream, PaintsInPlace) {
    const Shape shape{300, 140, 8, BW_FORMAT_BGRA};
    const TestPicture picture(shape, texture(1, 8));
    OilPainter(on_target("radius=2")).paint(picture.view(), picture.view());
    EXPECT_TRUE(same_bytes(picture, painted("radius=2:backend=reference", shape, texture(1, 8))));
}

TEST_P(PaintStream, PaintsAndCopiesAnAlphaPlaneBetweenAllKindsOfMemory) {
    std::vector kinds{BW_MEMORY_HOST, BW_MEMORY_PINNED};
    if (GetParam().backend == Backend::cuda)
        kinds.push_back(BW_MEMORY_CUDA);
    const auto pool = open_pool();
    Batch batch(pool, pool->device().make_queue());
    const auto place = [&](const bw_image &view, bw_memory memory) {
        return memory == BW_MEMORY_HOST ? view : mirror(batch, view, memory);
    };
    const auto with_alpha = [](const TestPicture &colours, const TestPicture &alpha) {
        bw_image view = colours.view();
        view.planes[3] = alpha.view().planes[0];
        view.strides[3] = alpha.view().strides[0];
        return view;
    };

    const OilPainter painter(on_target(""));
    const TestPicture source(kShape, texture(1, 8));
    const TestPicture alpha({kShape.width, kShape.height}, texture(2, 8));
    for (const bw_memory from : kinds) {
        for (const bw_memory to : kinds) {
            const TestPicture target = blank(kShape);
            const TestPicture target_alpha = blank({kShape.width, kShape.height});
            const bw_image placed = place(with_alpha(target, target_alpha), to);
            painter.send(place(with_alpha(source, alpha), from), placed);
            painter.end_stream();
            ASSERT_TRUE(painter.receive());
            if (to != BW_MEMORY_HOST)
                copy_planes(batch, with_alpha(target, target_alpha), placed);
            EXPECT_TRUE(same_bytes(target, painted("backend=reference", kShape, texture(1, 8))))
                << "from " << from << " to " << to;
            EXPECT_TRUE(same_bytes(target_alpha, alpha)) << "from " << from << " to " << to;
        }
    }
}

TEST_P(PaintStream, ReadsOpacityFromAnyKindOfMemory) {
    const auto pool = open_pool();
    Batch batch(pool, pool->device().make_queue());
    const bool is_cuda = GetParam().backend == Backend::cuda;
    for (const Shape shape : {kShape, Shape{45, 31, 8, BW_FORMAT_RGBA}}) {
        FramePicture expected(shape, speckle(1, 8, 4));
        expected.paint("backend=reference");
        const FramePicture picture(shape, speckle(1, 8, 4));
        const bw_image placed =
            mirror(batch, picture.view, is_cuda ? BW_MEMORY_CUDA : BW_MEMORY_PINNED);
        OilPainter(on_target("")).paint(placed, placed);
        copy_planes(batch, picture.view, placed);
        EXPECT_TRUE(same_bytes(picture.colours, expected.colours));
    }
}

TEST_P(PaintStream, RefusesPicturesThatDifferAndGoesOn) {
    const TestPicture source(kShape, texture(1, 8));
    const OilPainter painter(on_target(""));
    for (const Shape other : {Shape{44, 31, 8, BW_FORMAT_YUV420}, Shape{45, 31, 8, BW_FORMAT_NV12},
                              Shape{45, 31, 10, BW_FORMAT_YUV420}})
        EXPECT_THAT(error_of([&] { painter.send(source.view(), blank(other).view()); }),
                    HasSubstr("the source is 45x31"));
    EXPECT_FALSE(painter.receive());
    EXPECT_TRUE(same_bytes(painted(painter, kShape, texture(1, 8)),
                           painted("backend=reference", kShape, texture(1, 8))));
}

TEST(PaintApi, ARefusedChangeNamesItsCauseAndChangesNothing) {
    const OilPainter painter("radius=2:backend=cpu");
    EXPECT_THAT(error_of([&] { painter.adjust("levels=4:radius=65"); }),
                HasSubstr("radius=65: must be 1 to 64"));
    EXPECT_THAT(error_of([&] { painter.adjust("softness=nan"); }), HasSubstr("softness=nan"));
    EXPECT_THAT(error_of([&] { painter.adjust("levels=4:threads=1"); }),
                HasSubstr("threads: only radius, levels and softness can change"));
    EXPECT_TRUE(same_bytes(painted(painter, kShape, texture(1, 8)),
                           painted("radius=2:backend=reference", kShape, texture(1, 8))));
}

TEST(PaintApi, RefusesAnUnknownAlphaOrFieldOrder) {
    const auto error_for = [](int alpha, int order) {
        const TestPicture picture(kShape, flat(0));
        bw_image view = picture.view();
        view.alpha = static_cast<bw_alpha>(alpha);
        view.field_order = static_cast<bw_field_order>(order);
        return error_of([&] { OilPainter("backend=cpu").paint(view, view); });
    };
    EXPECT_THAT(error_for(3, 0), HasSubstr("alpha=3: must be 0 to 2"));
    EXPECT_THAT(error_for(0, 3), HasSubstr("field_order=3: must be 0 to 2"));
}

TEST(PaintApi, NamesAPointerThatIsMissing) {
    const TestPicture picture(kShape, flat(0));
    const OilPainter painter("backend=cpu");
    EXPECT_EQ(bw_oilpaint_send(painter.get(), &picture.view(), nullptr), BW_ERROR_ARGUMENT);
    EXPECT_STREQ(bw_error_message(), "target is NULL");
    EXPECT_EQ(bw_oilpaint_receive(nullptr), BW_ERROR_ARGUMENT);
    EXPECT_STREQ(bw_error_message(), "paint is NULL");
}

} // namespace
} // namespace bw::test
