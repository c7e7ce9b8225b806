// What the option `draw` paints, and that every back end paints and predicts the same bits.
#include "runtime/host.hpp"
#include "tests/harness/easel.hpp"
#include "tests/harness/targets.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

namespace bw::test {
namespace {

constexpr Shape kRgb{64, 64, 8, BW_FORMAT_RGB};

std::shared_ptr<BufferPool> reference_pool() {
    return std::make_shared<BufferPool>(open_host_device(Backend::reference, 1));
}

TestPicture painted(const Painting &painting, Shape shape, const Pattern &pattern = flat(0)) {
    TestPicture canvas(shape, pattern);
    paint(reference_pool(), painting, canvas);
    return canvas;
}

std::array<int, 3> colour_at(const TestPicture &picture, int x, int y) {
    return {sample_of(picture, x, y, 0), sample_of(picture, x, y, 1), sample_of(picture, x, y, 2)};
}

// The sum of the first component over a box.
int ink_in(const TestPicture &picture, int left, int top, int width, int height) {
    int sum = 0;
    for (int y = top; y < top + height; ++y)
        for (int x = left; x < left + width; ++x)
            sum += sample_of(picture, x, y);
    return sum;
}

// One block fills this picture, so its one arrow is centred on (32, 32).
TestPicture one_arrow(bw_vector vector, int reference) {
    return painted({"draw=arrows:block=64", block_grid(kRgb, 64, vector, reference)}, kRgb);
}

TEST(Arrows, PointTheWayThatThePictureMoves) {
    // The block was further left in the previous frame, so the head, which is wide, is on the
    // right.
    const TestPicture rightward = one_arrow({-40, 0}, -1);
    EXPECT_GT(ink_in(rightward, 32, 33, 32, 31), 0);
    EXPECT_EQ(ink_in(rightward, 0, 33, 32, 31), 0);
    EXPECT_GT(ink_in(rightward, 24, 31, 8, 2), 8 * 200);

    const TestPicture upward = one_arrow({0, 40}, -1);
    EXPECT_GT(ink_in(upward, 33, 0, 31, 32), 0);
    EXPECT_EQ(ink_in(upward, 33, 32, 31, 32), 0);
}

TEST(Arrows, ShowOneMotionAlikeWhicheverReferenceFoundIt) {
    const std::vector<uint8_t> expected = bytes_of(one_arrow({-6, 3}, -1));
    EXPECT_EQ(bytes_of(one_arrow({6, -3}, 1)), expected);
    EXPECT_EQ(bytes_of(one_arrow({-18, 9}, -3)), expected);
    EXPECT_NE(bytes_of(one_arrow({-18, 9}, -1)), expected);
}

TEST(Arrows, HaveSmoothEdgesAndStayNearTheirBlock) {
    const TestPicture picture = one_arrow({-2000, 700}, -1);
    std::set<int> levels;
    for (int y = 0; y < 64; ++y)
        for (int x = 0; x < 64; ++x)
            levels.insert(sample_of(picture, x, y));
    EXPECT_GT(levels.size(), 10U);
    EXPECT_EQ(ink_in(picture, 20, 20, 24, 24), ink_in(picture, 0, 0, 64, 64));
}

TEST(Arrows, TurnYellowAndThenRedOnceTheyCanGrowNoLonger) {
    const auto colour_for = [](int16_t quarter_pixels) {
        return colour_at(one_arrow({quarter_pixels, 0}, 1), 35, 32);
    };
    const auto [slow, fast, fastest] = std::array{colour_for(12), colour_for(52), colour_for(900)};
    EXPECT_EQ(slow, (std::array{255, 255, 255}));
    EXPECT_GT(fast[1], 3 * fast[2]);
    EXPECT_GT(fastest[0], 3 * fastest[1]);
}

TEST(Arrows, ShowOnWhiteToo) {
    const TestPicture picture =
        painted({"draw=arrows:block=64", block_grid(kRgb, 64, {-40, 0})}, kRgb, flat(255));
    EXPECT_LT(ink_in(picture, 26, 30, 6, 1), 6 * 200);
}

TEST(Arrows, AreNoDenserForTinyBlocks) {
    const auto with_blocks_of = [](int size) {
        return bytes_of(painted(
            {fmt::format("draw=arrows:block={}", size), block_grid(kRgb, size, {9, 5})}, kRgb));
    };
    EXPECT_EQ(with_blocks_of(4), with_blocks_of(16));
    EXPECT_NE(with_blocks_of(16), with_blocks_of(32));
}

TEST(Arrows, JoinBothDirectionsIntoOne) {
    std::vector<bw_block> blocks = block_grid(kRgb, 64, {-40, 0}, -1);
    blocks.push_back(block_grid(kRgb, 64, {0, 40}, 1).front());
    const TestPicture picture = painted({"draw=arrows:block=64", blocks}, kRgb);
    const auto from_the_left = colour_at(picture, 26, 32);
    EXPECT_GT(from_the_left[2], 2 * from_the_left[0]);
    EXPECT_GT(sample_of(picture, 32, 35), 200);
    EXPECT_EQ(ink_in(picture, 0, 0, 64, 30), 0);
}

TEST(Blocks, OutlineTheChosenOnesAlone) {
    std::vector<bw_block> blocks = block_grid(kRgb, 32, {});
    for (bw_block other : block_grid(kRgb, 8, {})) {
        other.chosen = 0;
        blocks.push_back(other);
    }
    const TestPicture picture = painted({"draw=blocks", blocks}, kRgb, flat(100));
    for (int x = 0; x < 64; ++x) {
        const int value = sample_of(picture, x, 10);
        EXPECT_EQ(value > 100, x % 32 == 0) << x;
        EXPECT_EQ(value < 100, x % 32 == 31) << x;
    }
}

std::array<int, 3> flow_colour(bw_vector vector) {
    return colour_at(painted({"draw=flow", block_grid(kRgb, 64, vector)}, kRgb), 5, 5);
}

TEST(Flow, ColoursByDirectionAndFadesToWhiteAtRest) {
    const auto [right, down, left, still] = std::array{flow_colour({-80, 0}), flow_colour({0, -80}),
                                                       flow_colour({80, 0}), flow_colour({0, 0})};
    EXPECT_GT(right[0], 3 * std::max(right[1], right[2]));
    EXPECT_GT(std::min(down[0], down[1]), 3 * down[2]);
    EXPECT_GT(std::min(left[1], left[2]), 3 * left[0]);
    EXPECT_EQ(still, (std::array{still[0], still[0], still[0]}));
    EXPECT_GT(flow_colour({-2, 0})[1], right[1]);
}

TEST(Flow, IsNotTintedByThePictureUnderIt) {
    const Painting still{"draw=flow", block_grid(kRgb, 64, {})};
    const Pattern vivid = [](int, int, int component) { return 30 + 90 * component; };
    const auto rgb = colour_at(painted(still, kRgb, vivid), 63, 63);
    EXPECT_EQ(rgb, (std::array{rgb[0], rgb[0], rgb[0]}));
    const auto yuv = colour_at(painted(still, {64, 64, 8, BW_FORMAT_NV12}, vivid), 63, 63);
    EXPECT_EQ(yuv, (std::array{yuv[0], 128, 128}));
}

TEST(Flow, KeepsItsScaleWhateverElseMoves) {
    std::vector<bw_block> blocks = block_grid(kRgb, 32, {5, 2});
    blocks.back().mv = {900, 900};
    EXPECT_EQ(colour_at(painted({"draw=flow", blocks}, kRgb), 5, 5), flow_colour({5, 2}));
}

// Of a 64x64 block, as a share of white.
double cost_brightness(const char *metric, int depth, uint64_t cost_per_pixel) {
    std::vector<bw_block> blocks = block_grid(kRgb, 64, {});
    blocks[0].cost = cost_per_pixel * 64 * 64;
    const Painting painting{fmt::format("draw=cost:metric={}", metric), blocks};
    return sample_of(painted(painting, {64, 64, depth}), 5, 5) / ((1 << depth) - 1.0);
}

TEST(Cost, GrowsBrighterAndMeansTheSameErrorAtAnyDepthAndMetric) {
    for (uint64_t error = 0; error < 12; ++error)
        EXPECT_LT(cost_brightness("sad", 8, error), cost_brightness("sad", 8, error + 1));
    EXPECT_NEAR(cost_brightness("sad", 10, 20), cost_brightness("sad", 8, 5), 0.005);
    EXPECT_NEAR(cost_brightness("sad", 16, 80), cost_brightness("sad", 8, 5), 0.005);
    EXPECT_EQ(cost_brightness("ssd", 8, 25), cost_brightness("sad", 8, 5));
}

// By the formulas of BT.601, BT.709 and BT.2020, for colours from 0 to 1.
std::array<double, 3> to_yuv(std::array<double, 3> rgb, bw_matrix matrix, bool full, int depth) {
    const double kr = std::array{0.2126, 0.299, 0.2627}[matrix];
    const double kb = std::array{0.0722, 0.114, 0.0593}[matrix];
    const double y = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
    const double u = (rgb[2] - y) / (2 * (1 - kb));
    const double v = (rgb[0] - y) / (2 * (1 - kr));
    const double unit = 1 << (depth - 8);
    const double most = (1 << depth) - 1;
    if (full)
        return {y * most, 128 * unit + u * most, 128 * unit + v * most};
    return {(16 + 219 * y) * unit, (128 + 224 * u) * unit, (128 + 224 * v) * unit};
}

TEST(Colours, AreTheSameInEveryMatrixRangeAndDepth) {
    const std::vector<bw_block> blocks = block_grid({7, 5}, 8, {-30, 11});
    const auto rgb = colour_at(painted({"draw=flow", blocks}, {7, 5, 16, BW_FORMAT_RGB}), 0, 0);
    for (const bw_matrix matrix : {BW_MATRIX_BT709, BW_MATRIX_BT601, BW_MATRIX_BT2020}) {
        for (const bool full : {false, true}) {
            for (const Shape shape : {Shape{7, 5, 8, BW_FORMAT_YUV410},
                                      {7, 5, 10, BW_FORMAT_NV12, 6},
                                      {7, 5, 12, BW_FORMAT_YUV444}}) {
                const auto black = to_yuv({}, matrix, full, shape.depth);
                const auto expected = to_yuv({rgb[0] / 65535.0, rgb[1] / 65535.0, rgb[2] / 65535.0},
                                             matrix, full, shape.depth);
                const TestPicture picture =
                    painted({.options = "draw=flow",
                             .blocks = blocks,
                             .full_range = full,
                             .matrix = matrix},
                            shape, [&](int, int, int i) { return static_cast<int>(black[i]); });
                // In the last corner a chroma sample hangs over the picture's edge.
                for (int i = 0; i < 3; ++i)
                    EXPECT_NEAR(sample_of(picture, 6, 4, i), expected[i], 0.7) << shape.depth;
            }
        }
    }
}

std::vector<bw_block> random_blocks(Dice &dice, Shape shape, int size, bool both_directions) {
    std::vector<bw_block> blocks;
    for (const int direction : {-1, 1}) {
        for (bw_block block : block_grid(shape, size, {})) {
            const int reach = dice.pick({0, 7, 60, 2051});
            block.mv = {static_cast<int16_t>(dice.roll(-reach, reach)),
                        static_cast<int16_t>(dice.roll(-reach, reach))};
            block.reference = static_cast<int16_t>(direction < 0 ? dice.roll(-2, -1) : 1);
            block.cost = dice.roll(0, 40 * size * size);
            if (direction < 0 || both_directions)
                blocks.push_back(block);
        }
    }
    return blocks;
}

// Puts the pattern back, which leaves only the changes that were made outside the samples.
void restore(const TestPicture &picture, const Pattern &pattern) {
    const Image image(picture.view());
    for (int i = 0; i < image.component_count(); ++i)
        for (int y = 0; y < image.component(i).height; ++y)
            for (int x = 0; x < image.component(i).width; ++x)
                store_sample(image.component(i), x, y, pattern(x, y, i));
}

Shape random_shape(Dice &dice, bw_format format) {
    const int depth = dice.pick({8, 8, 10, 16, dice.roll(9, 15)});
    return {dice.pick({1, 7, 64, dice.roll(2, 150)}),
            dice.pick({1, 32, 67, dice.roll(2, 100)}),
            depth,
            format,
            depth > 8 ? dice.pick({0, 16 - depth}) : 0,
            dice.roll(0, 2) == 0};
}

BW_TEST_ON(fast_targets, Painter);

TEST_P(Painter, EqualsTheReferenceAndTouchesOnlySamplesInEveryFormat) {
    const std::shared_ptr<BufferPool> pool = open_pool();
    Dice dice(1);
    for (int format = BW_FORMAT_GRAY; format <= BW_FORMAT_RGB_PLANAR; ++format) {
        for (const char *options :
             {"draw=arrows", "draw=flow+blocks", "draw=cost", "draw=arrows+blocks+flow+cost",
              "show=prediction", "show=residual", "show=prediction:draw=arrows"}) {
            const Shape shape = random_shape(dice, static_cast<bw_format>(format));
            const Pattern source = speckle(1, shape.depth, 200);
            const TestPicture extremes(shape, speckle(2, shape.depth, 2));
            const TestPicture smooth(shape, texture(3, shape.depth));
            const int size = 4 << dice.roll(0, 4);
            const Painting painting{options,
                                    random_blocks(dice, shape, size, dice.roll(0, 1) == 1),
                                    {{-2, &smooth}, {-1, &extremes}, {1, &extremes}},
                                    dice.roll(0, 1) == 1,
                                    static_cast<bw_matrix>(dice.roll(0, 2)),
                                    dice.roll(0, 7) == 0,
                                    dice.roll(0, 7) == 0};
            SCOPED_TRACE(fmt::format("{} on {}x{}, format {}, {} bits", options, shape.width,
                                     shape.height, format, shape.depth));
            TestPicture canvas(shape, source);
            const std::vector<uint8_t> before = bytes_of(canvas);
            paint(pool, painting, canvas);
            ASSERT_NE(bytes_of(canvas), before);
            ASSERT_EQ(bytes_of(canvas), bytes_of(painted(painting, shape, source)));
            restore(canvas, source);
            ASSERT_EQ(bytes_of(canvas), before);
        }
    }
}

TEST_P(Painter, LeavesAFrameWithNoReferenceAsItIsAndGivesItNoResidual) {
    const Shape shape{45, 33, 10, BW_FORMAT_NV12, 6};
    TestPicture canvas(shape, texture(1, 10));
    paint(open_pool(), {"show=prediction:draw=arrows+blocks+flow+cost"}, canvas);
    EXPECT_EQ(bytes_of(canvas), bytes_of({shape, texture(1, 10)}));
    paint(open_pool(), {"show=residual"}, canvas);
    EXPECT_EQ(bytes_of(canvas), bytes_of({shape, flat(512)}));
}

} // namespace
} // namespace bw::test
