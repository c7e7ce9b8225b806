// What docs/oilpaint.md promises of interlaced frames.
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

namespace bw::test {
namespace {

BW_TEST_ON(all_targets, PaintFields);

// At radius 2 and 3 a pixel sees itself and the rows of its field just above and below.
TEST_P(PaintFields, TheSquareKeepsItsHeightInTheFrame) {
    const Row column{10, 100, 20, 110, 60, 90, 70};
    for (const char *options : {"radius=2:levels=2", "radius=3:levels=2"}) {
        for (const auto order : {BW_FIELD_ORDER_TOP_FIRST, BW_FIELD_ORDER_BOTTOM_FIRST}) {
            FramePicture picture(
                {1, 7}, [&](int, int y, int) { return column[y]; }, BW_ALPHA_IGNORED, order);
            picture.paint(on_target(options));
            EXPECT_EQ(picture.samples(0), (Row{15, 105, 30, 100, 50, 100, 65}));
        }
    }
}

// In every plane the rows alternate between two values that share a bin, so any mixing shows. The
// target starts blank, so a row that is left out shows too.
TEST_P(PaintFields, TwoFlatFieldsStayApartAtAnyHeight) {
    const Pattern stripes = [](int, int y, int i) { return 40 + 20 * i + 30 * (y % 2); };
    const blockwarp::OilPainter painter(on_target("levels=2"));
    for (const bw_format format : {BW_FORMAT_GRAY, BW_FORMAT_YUV420, BW_FORMAT_YUV422,
                                   BW_FORMAT_YUV410, BW_FORMAT_NV12, BW_FORMAT_RGB}) {
        for (int height = 1; height <= 12; ++height) {
            const Shape shape{9, height, 8, format, 0, height % 3 == 0};
            const FramePicture source(shape, stripes, BW_ALPHA_IGNORED, BW_FIELD_ORDER_TOP_FIRST);
            const FramePicture target(shape, flat(255), BW_ALPHA_IGNORED);
            painter.paint(source.view, target.view);
            EXPECT_TRUE(same_bytes(target.colours, source.colours));
        }
    }
}

TEST_P(PaintFields, OneFieldHasNoSayInTheOther) {
    for (const int changed : {0, 1}) {
        const auto other_field = [&](uint32_t seed) {
            FramePicture picture(
                {37, 22, 10, BW_FORMAT_YUV420},
                [&](int x, int y, int i) {
                    return texture(y % 2 == changed ? seed : 1, 10)(x, y, i);
                },
                BW_ALPHA_PREMULTIPLIED, BW_FIELD_ORDER_BOTTOM_FIRST);
            picture.paint(on_target("softness=0.5"));
            Row kept;
            for (int i = 0; i < 3; ++i)
                for (int at = 0; const int sample : picture.samples(i))
                    if (at++ / (i == 0 ? 37 : 19) % 2 != changed)
                        kept.push_back(sample);
            return kept;
        };
        EXPECT_EQ(other_field(2), other_field(3));
    }
}

} // namespace
} // namespace bw::test
