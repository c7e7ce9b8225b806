// Every fast back end paints the reference's bits.
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

namespace bw::test {
namespace {

BW_TEST_ON(fast_targets, PaintsAsTheReference);

void expect_equal(const std::string &on_target, Shape shape, const Pattern &pattern) {
    EXPECT_TRUE(same_bytes(painted(on_target, shape, pattern),
                           painted(on_target + ":backend=reference", shape, pattern)))
        << on_target;
}

std::string brush(int radius, int levels, double softness) {
    return fmt::format("radius={}:levels={}:softness={}", radius, levels, softness);
}

// Smooth, full of ties, or with every bin in use.
Pattern any_pattern(Dice &dice, int depth) {
    const int seed = dice.roll(1, 1000);
    return dice.pick({texture(seed, depth), speckle(seed, depth, 3), speckle(seed, depth, 256)});
}

double any_softness(Dice &dice) {
    return dice.pick({0.0, 0.0, dice.roll(1, 255) / 256.0, 1.0});
}

Shape any_shape(Dice &dice, int format, int depth) {
    return {dice.roll(1, 80),
            dice.roll(1, 40),
            depth,
            static_cast<bw_format>(format),
            depth > 8 ? dice.pick({0, 16 - depth}) : 0,
            dice.roll(0, 1) == 1};
}

TEST_P(PaintsAsTheReference, InEveryFormatAndDepth) {
    Dice dice(1);
    for (int format = BW_FORMAT_GRAY; format <= BW_FORMAT_RGB_PLANAR; ++format) {
        for (const int depth : {8, dice.roll(9, 15), 16}) {
            const Shape shape = any_shape(dice, format, depth);
            const int radius = dice.roll(1, 9);
            const int levels = dice.roll(2, 60);
            const std::string options = on_target(brush(radius, levels, any_softness(dice)));
            expect_equal(options, shape, any_pattern(dice, depth));
        }
    }
}

TEST_P(PaintsAsTheReference, AtEveryRadius) {
    Dice dice(2);
    for (int radius = 1; radius <= 64; ++radius) {
        const int side = 2 * radius + dice.roll(2, 12);
        const bool wide = radius % 2 == 0;
        const Shape shape{wide ? side : 9, wide ? 9 : side, dice.pick({8, 8, 10, 16}),
                          dice.pick({BW_FORMAT_GRAY, BW_FORMAT_RGB, BW_FORMAT_YUV420})};
        const int levels = dice.pick({3, 20, 256});
        const std::string options = on_target(brush(radius, levels, any_softness(dice)));
        expect_equal(options, shape, any_pattern(dice, shape.depth));
    }
}

TEST_P(PaintsAsTheReference, AtEveryNumberOfLevels) {
    const blockwarp::OilPainter fast(on_target("radius=2"));
    const blockwarp::OilPainter reference("radius=2:backend=reference");
    Dice dice(3);
    for (int levels = 2; levels <= 256; ++levels) {
        const std::string options = brush(2, levels, any_softness(dice));
        fast.adjust(options);
        reference.adjust(options);
        const Shape shape{35, 6, dice.pick({8, 12}), dice.pick({BW_FORMAT_GRAY, BW_FORMAT_RGB})};
        const Pattern pattern = any_pattern(dice, shape.depth);
        EXPECT_TRUE(same_bytes(painted(fast, shape, pattern), painted(reference, shape, pattern)))
            << options;
    }
}

// Alpha has holes, opaque parts and all between.
void expect_equal_frames(const std::string &on_target, Shape shape, bw_alpha meaning,
                         bw_field_order order, const Pattern &colours) {
    const Pattern pattern = [&, blobs = texture(1, shape.depth)](int x, int y, int component) {
        const int full = 1 << shape.depth;
        return component == Image::kAlpha
                   ? std::clamp(6 * blobs(2 * x, 2 * y, 0) - 5 * full / 2, 0, full - 1)
                   : colours(x, y, component);
    };
    const FramePicture source(shape, pattern, meaning, order);
    const FramePicture actual(shape, flat(0));
    FramePicture expected(shape, pattern, meaning, order);
    blockwarp::OilPainter(on_target).paint(source.view, actual.view);
    expected.paint(on_target + ":backend=reference");
    EXPECT_TRUE(same_bytes(actual.colours, expected.colours)) << on_target << ", alpha " << meaning;
    EXPECT_TRUE(same_bytes(actual.alpha_plane, expected.alpha_plane));
}

TEST_P(PaintsAsTheReference, WithAlphaAndFields) {
    Dice dice(4);
    for (int format = BW_FORMAT_GRAY; format <= BW_FORMAT_RGB_PLANAR; ++format) {
        for (const bw_alpha meaning : {BW_ALPHA_STRAIGHT, BW_ALPHA_PREMULTIPLIED}) {
            const int depth = dice.pick({8, 8, 10, 16});
            const Shape shape = any_shape(dice, format, depth);
            const int radius = dice.pick({1, 2, 5, 20});
            const int levels = dice.pick({3, 20, 256});
            const std::string options = on_target(brush(radius, levels, any_softness(dice)));
            const auto order = dice.pick({BW_FIELD_ORDER_PROGRESSIVE, BW_FIELD_ORDER_TOP_FIRST});
            expect_equal_frames(options, shape, meaning, order, any_pattern(dice, depth));
        }
    }
    expect_equal_frames(on_target("radius=3"), {301, 270, 8, BW_FORMAT_YUV420},
                        BW_ALPHA_PREMULTIPLIED, BW_FIELD_ORDER_BOTTOM_FIRST, texture(2, 8));
}

// Several tiles each way on a CPU, and strips of many rows on a GPU.
TEST_P(PaintsAsTheReference, AcrossTilesAndStrips) {
    expect_equal(on_target(""), {601, 299, 8, BW_FORMAT_RGB}, texture(1, 8));
    expect_equal(on_target("radius=3:levels=256:softness=0.5"), {531, 271, 10, BW_FORMAT_NV12, 6},
                 texture(2, 10));
    expect_equal(on_target("radius=12:softness=0.3"), {37, 1501, 8, BW_FORMAT_YUV410},
                 texture(3, 8));
}

TEST_P(PaintsAsTheReference, WithTheFullestSquaresOfDeepSamples) {
    expect_equal(on_target("radius=64:levels=5:softness=0.9"), {131, 130, 16, BW_FORMAT_RGB},
                 [noise = speckle(1, 14, 256)](int x, int y, int component) {
                     return 65535 - noise(x, y, component);
                 });
}

// Sums are packed as tightly as the radius and the depth allow, and none may spill into another.
TEST_P(PaintsAsTheReference, WhereSumsAreGreatest) {
    const blockwarp::OilPainter painter(on_target(""));
    for (const int radius : {1, 3, 5, 7, 8, 15, 16, 22, 23, 31, 32, 45, 64}) {
        painter.adjust(brush(radius, 2, radius % 2));
        for (const int depth : {8, 9, 10, 12, 16}) {
            for (const bw_format format : {BW_FORMAT_GRAY, BW_FORMAT_RGB}) {
                const Shape shape{2 * radius + 1, 2 * radius + 1, depth, format};
                const Pattern white = flat((1 << depth) - 1);
                EXPECT_TRUE(same_bytes(painted(painter, shape, white), {shape, white}));
            }
        }
    }
}

} // namespace
} // namespace bw::test
