// What docs/oilpaint.md promises, on cases that can be worked out by hand.
#include "painterly/brush.h"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <array>

namespace bw::test {
namespace {

BW_TEST_ON(all_targets, OilPaint);

Row samples_of(const TestPicture &picture, int index = 0) {
    return test::samples_of(picture.view(), index);
}

// A gray picture of one row must come out as one of one column does.
Row painted_line(const std::string &options, const Row &line) {
    const int size = static_cast<int>(line.size());
    const Pattern pattern = [&](int x, int y, int) { return line[x + y]; };
    Row across = samples_of(painted(options, {size, 1}, pattern));
    EXPECT_EQ(samples_of(painted(options, {1, size}, pattern)), across);
    return across;
}

TEST_P(OilPaint, TakesTheMeanOfTheFullestBinInTheClippedSquare) {
    EXPECT_EQ(painted_line(on_target("radius=1:levels=2"), {10, 20, 200, 30, 210, 220}),
              (Row{15, 15, 25, 205, 215, 215}));
}

TEST_P(OilPaint, GivesATieToTheLowestBin) {
    EXPECT_EQ(painted_line(on_target("radius=2:levels=256"), {200, 7, 90}), (Row{7, 7, 7}));
}

TEST_P(OilPaint, RoundsHalvesToEven) {
    EXPECT_EQ(painted_line(on_target("radius=1:levels=2"), {2, 3}), (Row{2, 2}));
    EXPECT_EQ(painted_line(on_target("radius=1:levels=2"), {3, 4}), (Row{4, 4}));
}

// Counts of 3, 2 and 1 weigh 384, 128 and 0: (384 * 30 + 128 * 200) / (384 * 3 + 128 * 2) = 26.4.
// At full softness they weigh as they count: (3 * 30 + 2 * 200 + 250) / 14 = 52.9.
TEST_P(OilPaint, BlendsBinsByHowNearTheyComeToTheFullest) {
    const Row line{10, 100, 10, 250, 100, 10};
    EXPECT_EQ(painted_line(on_target("softness=0.5"), line), Row(6, 26));
    EXPECT_EQ(painted_line(on_target("softness=1"), line), Row(6, 53));
    EXPECT_EQ(painted_line(on_target("softness=0.001"), {200, 10}), Row(2, 10));
    EXPECT_EQ(painted_line(on_target("softness=0.004"), {200, 10}), Row(2, 105));
}

// With two levels the sum 382 is in bin 0 and 383 in bin 1, and so are the lumas 127 and 128.
TEST_P(OilPaint, BinsRgbByItsSumAndYuvByItsLuma) {
    const auto mean_in = [](bw_format format) {
        const std::array<Row, 3> pixels{{{128, 254, 0}, {127, 1, 255}, {200, 101, 241}}};
        const TestPicture picture = painted(on_target("levels=2"), {3, 1, 8, format},
                                            [&](int x, int, int i) { return pixels[x][i]; });
        return Row{samples_of(picture, 0)[1], samples_of(picture, 1)[1], samples_of(picture, 2)[1]};
    };
    EXPECT_EQ(mean_in(BW_FORMAT_BGR), (Row{164, 51, 248}));
    EXPECT_EQ(mean_in(BW_FORMAT_YUV444), (Row{164, 178, 120}));
}

// The chroma samples 0, 100, 40 and 200 cover 4, 2, 2 and 1 of the nine pixels.
TEST_P(OilPaint, TakesSubsampledChromaFromItsTopLeftPixelAtOddSizes) {
    for (const bw_format format : {BW_FORMAT_YUV420, BW_FORMAT_NV21}) {
        const TestPicture picture =
            painted(on_target("radius=1"), {3, 3, 8, format}, [](int x, int y, int component) {
                return component == 1 ? Row{0, 100, 40, 200}[2 * y + x] : 50;
            });
        EXPECT_EQ(samples_of(picture, 1), (Row{0, 50, 20, 85}));
        EXPECT_EQ(samples_of(picture, 2), Row(4, 50));
    }
}

TEST_P(OilPaint, LeavesAPictureOfOnePixelAsItIs) {
    for (int format = BW_FORMAT_GRAY; format <= BW_FORMAT_RGB_PLANAR; ++format) {
        const Shape shape{1, 1, 10, static_cast<bw_format>(format)};
        EXPECT_TRUE(same_bytes(painted(on_target("radius=64:softness=0.5"), shape, texture(1, 10)),
                               {shape, texture(1, 10)}));
    }
}

TEST_P(OilPaint, KeepsPureWhiteAt16BitsAndTheLargestRadius) {
    const Shape shape{129, 129, 16, BW_FORMAT_RGB};
    for (const char *options : {"radius=64", "radius=64:levels=256:softness=1"})
        EXPECT_TRUE(
            same_bytes(painted(on_target(options), shape, flat(65535)), {shape, flat(65535)}));
}

TEST_P(OilPaint, SaturatesSamplesWithStrayBitsAboveTheirDepth) {
    const TestPicture source({9, 9, 10}, flat(0xffff));
    const TestPicture target = blank({9, 9, 10});
    blockwarp::OilPainter(on_target("levels=256")).paint(source.view(), target.view());
    EXPECT_TRUE(same_bytes(target, {{9, 9, 10}, flat(1023)}));
}

TEST_P(OilPaint, PassesPackedAlphaThrough) {
    for (const bw_format format : {BW_FORMAT_RGBA, BW_FORMAT_ABGR}) {
        const Shape shape{21, 9, 16, format};
        const TestPicture source(shape, texture(1, 16));
        const Component alpha = Image(source.view()).component(Image::kAlpha);
        for (int i = 0; i < 21 * 9; ++i)
            store_sample(alpha, i % 21, i / 21, 300 * i);
        const TestPicture target = blank(shape);
        blockwarp::OilPainter(on_target("")).paint(source.view(), target.view());
        EXPECT_EQ(samples_of(target, Image::kAlpha), samples_of(source, Image::kAlpha));
    }
}

TEST(OilPaintArithmetic, TheReciprocalGivesEveryBinsEdgesExactly) {
    for (int depth = 8; depth <= 16; ++depth) {
        for (const int is_rgb : {0, 1}) {
            const int span = (is_rgb ? 3 : 1) * ((1 << depth) - 1) + 1;
            for (int levels = 2; levels <= paint::kMaxLevels; ++levels) {
                const paint::Binning binning = paint::make_binning(levels, depth, is_rgb);
                for (int bin = 0; bin < levels; ++bin) {
                    ASSERT_EQ(bin_of(binning, divide_up(bin * span, levels)), bin);
                    ASSERT_EQ(bin_of(binning, divide_up((bin + 1) * span, levels) - 1), bin);
                }
            }
        }
    }
}

TEST(OilPaintArithmetic, TheMeanIsExactAroundHalvesAndWholesOfAnyCount) {
    Dice dice(1);
    for (int round = 0; round < 100'000; ++round) {
        const uint64_t half =
            uint64_t{1} * dice.roll(2, 1 << dice.roll(1, 22)) * dice.roll(1, 8320);
        const int whole = dice.roll(1, 65534);
        const auto mean = [&](uint64_t halves, int excess) {
            return paint::rounded_mean(halves * half + excess, 2 * half);
        };
        ASSERT_EQ(mean(2 * whole, -1), whole);
        ASSERT_EQ(mean(2 * whole, 0), whole);
        ASSERT_EQ(mean(2 * whole + 1, -1), whole);
        ASSERT_EQ(mean(2 * whole + 1, 0), whole + whole % 2);
        ASSERT_EQ(mean(2 * whole + 1, 1), whole + 1);
    }
}

TEST(OilPaintArithmetic, ATallysMeanIsExactAroundHalvesOfEveryCount) {
    Dice dice(2);
    for (uint32_t count = 1; count <= 129 * 129; ++count) {
        const uint32_t whole = dice.pick({0, 1, 65534, dice.roll(0, 65534)});
        for (const uint32_t rest : {0U, (count - 1) / 2, count / 2, count / 2 + 1, count}) {
            const bool rounds_up = 2 * rest > count || (2 * rest == count && whole % 2 == 1);
            ASSERT_EQ(paint::rounded_tally_mean(whole * count + rest, count), whole + rounds_up)
                << whole << " + " << rest << " / " << count;
        }
    }
}

} // namespace
} // namespace bw::test
