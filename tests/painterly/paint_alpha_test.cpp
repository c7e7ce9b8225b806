// What docs/oilpaint.md promises of transparent pictures.
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <array>

namespace bw::test {
namespace {

BW_TEST_ON(all_targets, PaintWithAlpha);

constexpr int kAlpha = Image::kAlpha;

// A gray row, in full range.
Row painted_row(const std::string &options, const Row &gray, const Row &alpha,
                bw_alpha meaning = BW_ALPHA_STRAIGHT) {
    FramePicture picture(
        {static_cast<int>(gray.size()), 1},
        [&](int x, int, int i) { return i == kAlpha ? alpha[x] : gray[x]; }, meaning);
    picture.view.full_range = 1;
    picture.paint(options);
    EXPECT_EQ(picture.samples(kAlpha), alpha);
    return picture.samples(0);
}

// (256 * 10 + 64 * 110) / 320 = 30. Two pixels that weigh 100 lose to one of 201, but not of 200.
TEST_P(PaintWithAlpha, APixelCountsByItsOpacity) {
    const std::string options = on_target("levels=2");
    EXPECT_EQ(painted_row(options, {10, 110}, {255, 64}), Row(2, 30));
    EXPECT_EQ(painted_row(options, {20, 40, 250}, {100, 100, 201}), Row(3, 250));
    EXPECT_EQ(painted_row(options, {20, 40, 250}, {100, 100, 200}), Row(3, 30));
    EXPECT_EQ(painted_row(options, {20, 40, 250}, {1, 1, 255}, BW_ALPHA_IGNORED), Row(3, 30));
}

// The bins count 200 and 150, and so weigh 100 and 50: (100 * 200 * 20 + 50 * 150 * 240) / 27,500.
TEST_P(PaintWithAlpha, SoftnessBlendsBinsByTheirWeightedCounts) {
    EXPECT_EQ(painted_row(on_target("levels=2:softness=0.5"), {20, 240}, {200, 150}), Row(2, 80));
}

TEST_P(PaintWithAlpha, APixelWithNothingVisibleAroundItKeepsItsColour) {
    for (const char *options : {"radius=1", "radius=1:softness=0.5"})
        EXPECT_EQ(painted_row(on_target(options), {200, 7, 8, 9}, {1, 0, 0, 0}),
                  (Row{200, 200, 8, 9}));
}

// The straight colours are 200, 250 and 100, and the first two win: (204 * 200 + 51 * 250) / 255.
TEST_P(PaintWithAlpha, PremultipliedColoursAreBinnedAndAveragedAsStraightOnes) {
    EXPECT_EQ(painted_row(on_target("levels=2"), {160, 50, 40, 77}, {204, 51, 102, 0},
                          BW_ALPHA_PREMULTIPLIED),
              (Row{168, 42, 84, 0}));
}

TEST_P(PaintWithAlpha, AThinStrokeOutweighsAGroundThatIsNearlyTransparent) {
    for (const int depth : {8, 16}) {
        const int white = (1 << depth) - 1;
        FramePicture picture({40, 20, depth, BW_FORMAT_ARGB}, [&](int x, int, int i) {
            return x == 20 ? white : i == kAlpha ? white / 100 : 0;
        });
        picture.paint(on_target(""));
        for (int y = 0; y < 20; ++y)
            EXPECT_EQ(picture.samples(1)[40 * y + 20], white);
    }
}

TEST_P(PaintWithAlpha, HiddenColourChangesNothingThatCanBeSeen) {
    Dice dice(1);
    for (const bw_format format : {BW_FORMAT_GRAY, BW_FORMAT_YUV420, BW_FORMAT_YUV422,
                                   BW_FORMAT_YUV410, BW_FORMAT_NV12, BW_FORMAT_BGRA}) {
        for (const bw_alpha meaning : {BW_ALPHA_STRAIGHT, BW_ALPHA_PREMULTIPLIED}) {
            const Shape shape{45, 23, dice.pick({8, 10, 16}), format};
            const Pattern ground = speckle(1, 8, 20);
            const Pattern alpha = [&](int x, int y, int) {
                return ground(x, y, 0) == 0 ? 1 + 5 * x : 0;
            };
            const Image layout(TestPicture(shape, flat(0)).view());
            const auto is_seen = [&](int x, int y, int i) {
                const Component colour = layout.component(i);
                bool seen = false;
                for (int v = 0; v < 1 << colour.log2_step_y; ++v)
                    for (int u = 0; u < 1 << colour.log2_step_x; ++u) {
                        const int column = (x << colour.log2_step_x) + u;
                        const int row = (y << colour.log2_step_y) + v;
                        seen |= column < 45 && row < 23 && alpha(column, row, 0) > 0;
                    }
                return seen;
            };
            const std::string options = on_target(
                fmt::format("radius={}:softness={}", dice.roll(1, 3), dice.pick({0.0, 0.6})));
            const auto seen_samples = [&](uint32_t hidden_seed) {
                FramePicture picture(
                    shape,
                    [&](int x, int y, int i) {
                        return i == kAlpha ? alpha(x, y, 0)
                                           : speckle(is_seen(x, y, i) ? 2 : hidden_seed,
                                                     shape.depth, 256)(x, y, i);
                    },
                    meaning);
                picture.paint(options);
                Row seen;
                for (int i = 0; i < layout.component_count(); ++i)
                    for (int at = 0, width = layout.component(i).width;
                         const int sample : picture.samples(i)) {
                        if (is_seen(at % width, at / width, i))
                            seen.push_back(sample);
                        ++at;
                    }
                return seen;
            };
            EXPECT_EQ(seen_samples(3), seen_samples(4)) << options << ", format " << format;
        }
    }
}

TEST_P(PaintWithAlpha, NoPremultipliedColourExceedsItsAlpha) {
    for (const int depth : {8, 16}) {
        const Pattern noise = speckle(1, depth, 256);
        FramePicture picture(
            {50, 20, depth, BW_FORMAT_RGBA},
            [&](int x, int y, int i) { return std::min(noise(x, y, i), noise(x, y, kAlpha)); },
            BW_ALPHA_PREMULTIPLIED);
        picture.paint(on_target("softness=0.3"));
        for (int i = 0; i < 3; ++i)
            EXPECT_TRUE(
                std::ranges::equal(picture.samples(i), picture.samples(kAlpha), std::less_equal()));
    }
}

// Luma 216 and chroma 28 and 228, at an opacity of 1/5 on the left and 3/5 on the right.
TEST_P(PaintWithAlpha, OneColourInPremultipliedYuvStaysAsItIs) {
    const std::array<Row, 4> halves{{{56, 136}, {108, 68}, {148, 188}, {51, 153}}};
    const Pattern pattern = [&](int x, int, int i) { return halves[i][x >= (i % 3 ? 2 : 4)]; };
    const Shape shape{7, 5, 8, BW_FORMAT_YUV420};
    FramePicture picture(shape, pattern, BW_ALPHA_PREMULTIPLIED);
    picture.paint(on_target(""));
    EXPECT_TRUE(same_bytes(picture.colours, {shape, pattern}));
}

// Also where the picture is not wholly opaque, and so takes the weighted kernels.
TEST_P(PaintWithAlpha, OpaqueSquaresArePaintedAsWithoutAlpha) {
    Dice dice(2);
    for (int round = 0; round < 8; ++round) {
        const Shape shape{40, 12, dice.pick({8, 16}),
                          round & 1 ? BW_FORMAT_ABGR : BW_FORMAT_YUV420};
        const std::string options = on_target(round & 2 ? "radius=3:softness=0.4" : "radius=3");
        const Pattern colours = texture(round, shape.depth);
        FramePicture picture(
            shape,
            [&](int x, int y, int i) {
                return i != kAlpha            ? colours(x, y, i)
                       : y == 11 && round & 4 ? 0
                                              : (1 << shape.depth) - 1;
            },
            dice.pick({BW_ALPHA_STRAIGHT, BW_ALPHA_PREMULTIPLIED}));
        picture.paint(options);
        const TestPicture plain = painted(options, shape, colours);
        for (int i = 0; i < 3; ++i) {
            const Row ours = picture.samples(i);
            const auto upper_half = ours.begin() + std::ssize(ours) / 2;
            EXPECT_TRUE(std::equal(ours.begin(), upper_half, samples_of(plain.view(), i).begin()));
        }
    }
}

TEST_P(PaintWithAlpha, KeepsPureWhiteWhereWeightedSumsAreGreatest) {
    for (const int depth : {8, 16}) {
        for (const char *options : {"radius=64", "radius=64:levels=256:softness=1"}) {
            const int white = (1 << depth) - 1;
            FramePicture picture({129, 129, depth}, [&](int x, int y, int i) {
                return white - (i == kAlpha && x + y == 0);
            });
            picture.paint(on_target(options));
            EXPECT_EQ(picture.samples(0), Row(std::size_t{129} * 129, white));
        }
    }
}

} // namespace
} // namespace bw::test
