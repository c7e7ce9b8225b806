// What the option `show` paints, against H.265's own formulas and the search's distortions.
#include "runtime/host.hpp"
#include "tests/harness/easel.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <algorithm>
#include <array>

namespace bw::test {
namespace {

using Filter = std::vector<int>;

// The coefficients of H.265's 8.5.3.3.3, for each fraction from 1.
const std::array<Filter, 3> kLuma{{{-1, 4, -10, 58, 17, -5, 1, 0},
                                   {-1, 4, -11, 40, 40, -11, 4, -1},
                                   {0, 1, -5, 17, 58, -10, 4, -1}}};
const std::array<Filter, 7> kChroma{{{-2, 58, 10, -2},
                                     {-4, 54, 16, -2},
                                     {-6, 46, 28, -4},
                                     {-4, 36, 36, -4},
                                     {-4, 28, 46, -6},
                                     {-2, 16, 54, -4},
                                     {-2, 10, 58, -2}}};

template <class Sample>
int convolve(const Filter &filter, const Sample &sample) {
    int sum = 0;
    for (int tap = 0; tap < std::ssize(filter); ++tap)
        sum += filter[tap] * sample(tap + 1 - static_cast<int>(filter.size()) / 2);
    return sum;
}

// predSampleLX, in the standard's four cases.
int interpolate(const TestPicture &reference, int component, int x, int y, bw_vector mv) {
    const Image image(reference.view());
    const bool luma = component == 0 || image.is_rgb();
    const int bits = luma ? 2 : 3;
    const int mv_x = luma ? mv.x : mv.x * 2 / (1 << image.component(component).log2_step_x);
    const int mv_y = luma ? mv.y : mv.y * 2 / (1 << image.component(component).log2_step_y);
    const int x_frac = mv_x & ((1 << bits) - 1);
    const int y_frac = mv_y & ((1 << bits) - 1);
    const int shift1 = std::min(4, image.depth() - 8);
    const auto filter = [&](int frac) { return luma ? kLuma[frac - 1] : kChroma[frac - 1]; };
    const auto at = [&](int dx, int dy) {
        return sample_of(reference, x + (mv_x >> bits) + dx, y + (mv_y >> bits) + dy, component);
    };
    const auto row = [&](int dy) {
        return convolve(filter(x_frac), [&](int dx) { return at(dx, dy); }) >> shift1;
    };
    if (x_frac == 0 && y_frac == 0)
        return at(0, 0) << std::max(2, 14 - image.depth());
    if (y_frac == 0)
        return row(0);
    if (x_frac == 0)
        return convolve(filter(y_frac), [&](int dy) { return at(0, dy); }) >> shift1;
    return convolve(filter(y_frac), row) >> 6;
}

// The default weighted prediction of 8.5.3.3.4.2, from the sum of `count` values of predSampleLX.
int weigh(int sum, int count, int depth) {
    const int shift = std::max(2, 14 - depth) + count - 1;
    return std::clamp((sum + (1 << (shift - 1))) >> shift, 0, (1 << depth) - 1);
}

TestPicture shown(const Painting &painting, Shape shape, const Pattern &source) {
    TestPicture canvas(shape, source);
    paint(std::make_shared<BufferPool>(open_host_device(Backend::reference, 1)), painting, canvas);
    return canvas;
}

// Blocks of 8x8 in a picture of 8x8 blocks, so that a direction has every pair of eighths.
std::vector<bw_block> every_fraction(Dice &dice, Shape shape, int reference) {
    std::vector<bw_block> blocks = block_grid(shape, 8, {}, reference);
    for (bw_block &block : blocks)
        block.mv = {static_cast<int16_t>(8 * dice.roll(-9, 9) + block.x / 8),
                    static_cast<int16_t>(8 * dice.roll(-9, 9) + block.y / 8)};
    return blocks;
}

TEST(Prediction, IsTheStandardsFromOneReferenceOrTwo) {
    Dice dice(1);
    for (const Shape shape : {Shape{63, 61, 8, BW_FORMAT_YUV420},
                              {63, 61, 10, BW_FORMAT_NV12, 6},
                              {63, 61, 12, BW_FORMAT_YUV422},
                              {63, 61, 16, BW_FORMAT_YUV444},
                              {63, 61, 8, BW_FORMAT_BGRA}}) {
        const TestPicture earlier(shape, speckle(1, shape.depth, 5));
        const TestPicture later(shape, speckle(2, shape.depth, 251));
        Painting painting{"show=prediction", {}, {{-1, &earlier}, {1, &later}}};
        for (const int count : {1, 2}) {
            std::ranges::copy(every_fraction(dice, shape, count == 1 ? -1 : 1),
                              std::back_inserter(painting.blocks));
            const TestPicture predicted = shown(painting, shape, flat(0));
            const Pattern expected = [&](int x, int y, int i) {
                const Component layout = Image(earlier.view()).component(i);
                const int block = (y << layout.log2_step_y) / 8 * 8 + (x << layout.log2_step_x) / 8;
                int sum = interpolate(earlier, i, x, y, painting.blocks[block].mv);
                if (count == 2)
                    sum += interpolate(later, i, x, y, painting.blocks[64 + block].mv);
                return weigh(sum, count, shape.depth);
            };
            EXPECT_EQ(bytes_of(predicted), bytes_of({shape, expected}))
                << "format " << shape.format << " from " << count;
        }
    }
}

TEST(Residual, IsTheErrorAroundTheMiddleValueWithinTheNominalRange) {
    const Shape shape{8, 8, 8, BW_FORMAT_YUV420};
    const auto residual = [&](int source, int predicted, bool full_range, int component) {
        const TestPicture reference(shape, flat(predicted));
        const Painting painting{
            "show=residual", block_grid(shape, 8, {5, -3}), {{-1, &reference}}, full_range};
        return sample_of(shown(painting, shape, flat(source)), 2, 2, component);
    };
    EXPECT_EQ(residual(100, 90, false, 0), 138);
    EXPECT_EQ(residual(90, 100, false, 1), 118);
    EXPECT_EQ(residual(235, 16, false, 0), 235);
    EXPECT_EQ(residual(235, 16, false, 2), 240);
    EXPECT_EQ(residual(16, 235, false, 0), 16);
    EXPECT_EQ(residual(16, 235, true, 0), 0);
}

TEST(Prediction, KeepsTheSourcesChromaWhereTheReferenceIsSampledDifferently) {
    const Shape shape{16, 16, 8, BW_FORMAT_YUV444};
    const TestPicture reference({16, 16, 8, BW_FORMAT_NV12}, flat(50));
    const TestPicture predicted =
        shown({"show=prediction", block_grid(shape, 16, {}), {{-1, &reference}}}, shape, flat(200));
    EXPECT_EQ(bytes_of(predicted),
              bytes_of({shape, [](int, int, int component) { return component ? 200 : 50; }}));
}

TEST(Prediction, DiffersFromTheSourceByEachBlocksReportedDistortion) {
    for (const int depth : {8, 10}) {
        const Shape shape{136, 72, depth, BW_FORMAT_YUV420};
        // A zoom, so that vectors have fractions and blocks have many shapes.
        const auto frame = [&](int number) -> Pattern {
            return [=, base = texture(1, depth)](int x, int y, int component) {
                return base(x + number * x / 23, y - number * y / 17, component);
            };
        };
        blockwarp::MotionEstimator engine(
            "backend=cpu:search=full:range=8:goal=coding:subpel=4:qp=12:show=prediction");
        const TestPicture source(shape, frame(1));
        const TestPicture canvas(shape, frame(1));
        const blockwarp::Field field =
            engine.estimate(source.view(), TestPicture(shape, frame(0)).view());
        engine.draw(field, canvas.view());

        int fractional = 0;
        for (const bw_block &block : field) {
            uint64_t sad = 0;
            for (int y = block.y; y < block.y + block.height; ++y)
                for (int x = block.x; x < block.x + block.width; ++x)
                    sad += std::abs(source.at(x, y) - canvas.at(x, y));
            EXPECT_EQ(sad, block.distortion) << describe(block);
            fractional += block.mv.x % 4 != 0 && block.mv.y % 4 != 0;
        }
        EXPECT_GT(fractional, 0);
    }
}

BW_TEST_ON(all_targets, PredictedStream);

// Odd frames show another texture, so each frame's match is two away, and only a colour copy of
// that very frame can fill the blank canvas.
TEST_P(PredictedStream, TakesEachBlockFromTheFrameThatItNames) {
    const Shape shape{64, 64, 8, BW_FORMAT_NV12};
    const auto frame = [](int64_t number) { return texture(1 + number % 2, 8); };
    blockwarp::MotionEstimator engine(
        on_target("search=full:range=1:goal=coding:dir=both:refs=2:show=prediction:async_depth=8"));
    for (int number = 0; number < 6; ++number)
        engine.send(TestPicture(shape, frame(number)).view());
    engine.end_stream();

    for (int number = 0; number < 6; ++number) {
        const TestPicture canvas(shape, flat(0));
        engine.draw(engine.receive().value(), canvas.view());
        // Frames 1 and 4 have only the other texture on one side, and it is averaged in.
        EXPECT_EQ(bytes_of(canvas) == bytes_of({shape, frame(number)}), number != 1 && number != 4)
            << number;
    }
}

} // namespace
} // namespace bw::test
