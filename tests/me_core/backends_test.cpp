// Every fast back end gives the reference's bits.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <fmt/core.h>

namespace bw::test {
namespace {

BW_TEST_ON(fast_targets, EqualsTheReference);

constexpr const char *kFullSearch = "search=full:goal=coding:subpel=1:dump_pus=all";
constexpr std::initializer_list<const char *> kBlocks{"tree", "4", "8", "16", "32", "64"};
constexpr std::initializer_list<const char *> kMetrics{"sad", "ssd", "satd"};

void expect_equal(const std::string &on_target, const TestPicture &current,
                  const TestPicture &reference) {
    EXPECT_TRUE(same_field(estimate(on_target, current, reference),
                           estimate(on_target + ":backend=reference", current, reference)))
        << on_target << " on " << current.view().width << "x" << current.view().height << " at "
        << current.view().bit_depth << " bits";
}

// Two motions with a slanted edge between them, and a little noise, so that every shape is chosen.
Pattern two_layers(uint32_t seed, int depth, int frame) {
    return [=, back = texture(seed, depth, 3 * frame, -frame),
            front = texture(seed + 1, depth, -5 * frame, 2 * frame),
            noise = speckle(seed + frame, depth - 6, 4)](int x, int y, int component) {
        const Pattern &layer = (2 * x + y + 9 * frame) % 97 < 40 ? front : back;
        return std::min(layer(x, y, component) + noise(x, y, component), (1 << depth) - 1);
    };
}

TEST_P(EqualsTheReference, ForEveryBlockMetricAndDepth) {
    Dice dice(1);
    for (const char *block : kBlocks) {
        for (const char *metric : kMetrics) {
            for (const int depth : {8, dice.roll(9, 12)}) {
                const Shape shape{dice.roll(65, 150), dice.roll(64, 90), depth};
                expect_equal(
                    on_target(fmt::format("{}:block={}:metric={}:range={}:qp={}", kFullSearch,
                                          block, metric, dice.roll(1, 9), dice.roll(0, 51))),
                    {shape, two_layers(1, depth, 1)}, {shape, two_layers(1, depth, 0)});
            }
        }
    }
}

// Each way in which the candidates can fall into a back end's batches.
TEST_P(EqualsTheReference, AtManyRanges) {
    Dice dice(2);
    for (const int range : {7, 8, 10, 12, 15, 16, 17, 24, 31, 32, 33, 40, 64, 70}) {
        for (const int depth : {8, 10}) {
            const Shape shape{64, range <= 33 ? 64 : 16, depth};
            const Pattern far =
                texture(2, depth, dice.pick({-range, range}), dice.pick({-range, range}));
            expect_equal(on_target(fmt::format("{}:range={}:rate_weight=0.3", kFullSearch, range)),
                         {shape, range <= 17 ? far : speckle(range, depth, 256)},
                         {shape, texture(2, depth)});
        }
    }
}

// CUDA cuts a range above 16 (14 for SATD) into tiles, whose rates count from their least.
TEST_P(EqualsTheReference, WhereTheRangeIsCutUp) {
    Dice dice(3);
    for (const char *block : kBlocks) {
        for (const char *metric : kMetrics) {
            for (const int depth : {8, 12}) {
                const Shape shape{dice.roll(40, 70), dice.roll(33, 64), depth};
                const int range = dice.roll(17, 20);
                expect_equal(
                    on_target(fmt::format("{}:block={}:metric={}:range={}:rate_weight={}",
                                          kFullSearch, block, metric, range,
                                          dice.pick({0, 4, 4, 10000}))),
                    {shape, texture(3, depth, dice.roll(-range, range), dice.roll(-range, range))},
                    {shape, texture(3, depth)});
            }
        }
    }
}

TEST_P(EqualsTheReference, AtTheLongestRange) {
    const Shape shape{13, 7};
    expect_equal(on_target(fmt::format("{}:block=64:range=512:rate_weight=0", kFullSearch)),
                 {shape, speckle(1, 8, 256)}, {shape, speckle(2, 8, 256)});
}

TEST_P(EqualsTheReference, WhereNearlyAllCostsTie) {
    for (const char *block : kBlocks) {
        for (const int depth : {8, 12}) {
            const Shape shape{70, 24, depth};
            const auto stripes = [depth](int phase) {
                return [=](int x, int y, int) { return (x + y + phase) / 2 % 2 << (depth - 1); };
            };
            const auto options =
                fmt::format("{}:block={}:range=34:rate_weight=0", kFullSearch, block);
            expect_equal(on_target(options), {shape, stripes(1)}, {shape, stripes(0)});
        }
    }
    const Shape shape{64, 64};
    expect_equal(on_target(fmt::format("{}:range=20:rate_weight=0", kFullSearch)), {shape, flat(9)},
                 {shape, flat(7)});
}

// Against its inverse, all 16 Hadamard coefficients are as large as they can be at once.
Pattern bent(int depth, int inverse) {
    return [=](int x, int y, int /*component*/) {
        return ((x & x >> 1) ^ (y & y >> 1) ^ inverse) & 1 ? (1 << depth) - 1 : 0;
    };
}

TEST_P(EqualsTheReference, AtTheLargestDistortionsAndRates) {
    for (const char *metric : kMetrics) {
        for (const int depth : {8, 9, 10, 11, 12}) {
            const Shape shape{64, 64, depth};
            for (const char *block : {"tree", "64"}) {
                const std::string options = on_target(
                    fmt::format("{}:block={}:metric={}:range=3", kFullSearch, block, metric));
                expect_equal(options + ":rate_weight=10000", {shape, flat((1 << depth) - 1)},
                             {shape, flat(0)});
                expect_equal(options + ":rate_weight=0", {shape, speckle(1, depth, 2)},
                             {shape, speckle(2, depth, 2)});
                expect_equal(options + ":rate_weight=10000", {shape, bent(depth, 0)},
                             {shape, bent(depth, 1)});
            }
        }
    }
}

TEST_P(EqualsTheReference, WithTheCallersPredictors) {
    const Shape shape{130, 70};
    const TestPicture current(shape, two_layers(3, 8, 1));
    const TestPicture reference(shape, two_layers(3, 8, 0));
    const std::array<bw_vector, 6> predictors{
        {{12, -4}, {-21, 7}, {0, 0}, {32767, -32768}, {-32768, 32767}, {3, 1}}};
    for (const char *options : {"subpel=1:qp=45", "subpel=1:rate_weight=10000",
                                "subpel=2:metric=ssd", "subpel=1:rate_weight=10000:range=18"}) {
        const auto search = [&](const std::string &all_options) {
            const blockwarp::MotionEstimator estimator(all_options);
            const blockwarp::Picture ours = estimator.prepare(current.view());
            const blockwarp::Picture theirs = estimator.prepare(reference.view());
            return estimator.search({.size = sizeof(bw_search),
                                     .current = ours.get(),
                                     .reference_count = 1,
                                     .all_pus = 1,
                                     .references = {theirs.get()},
                                     .distances = {-3},
                                     .predictors = {predictors.data()}});
        };
        const std::string all = fmt::format("search=full:goal=coding:range=6:{}", options);
        EXPECT_TRUE(same_field(search(on_target(all)), search(all + ":backend=reference"))) << all;
    }
}

TEST_P(EqualsTheReference, OnStreamsWithRandomOptions) {
    for (uint32_t seed = 0; seed < 48; ++seed) {
        Dice dice(seed);
        Shape shape{dice.pick({1, 7, 64, dice.roll(2, 160), dice.roll(2, 160)}),
                    dice.pick({1, 130, dice.roll(2, 100), dice.roll(2, 100)}),
                    dice.pick({8, 8, 8, 10, dice.roll(9, 16)}),
                    static_cast<bw_format>(dice.roll(0, BW_FORMAT_RGB_PLANAR))};
        shape.shift = shape.depth > 8 ? dice.pick({0, 16 - shape.depth}) : 0;
        shape.upside_down = dice.pick({false, false, true});
        std::vector<TestPicture> frames;
        frames.reserve(3);
        for (int frame = 0; frame < 3; ++frame)
            frames.emplace_back(shape, two_layers(seed, shape.depth, frame));

        const bool full = seed % 2 == 0;
        std::string options = full ? "search=full" : "search=pyramid";
        options += fmt::format(":range={}", full ? dice.roll(1, 6) : dice.pick({2, 20, 256, 512}));
        options += fmt::format(":goal={}", dice.pick({"motion", "coding"}));
        options += fmt::format(":block={}", dice.pick({"tree", dice.pick(kBlocks)}));
        options += fmt::format(":metric={}", dice.pick(kMetrics));
        options += fmt::format(":subpel={}", dice.pick({1, 2, 4, 4}));
        options += fmt::format(":qp={}", dice.roll(0, 40));
        options += fmt::format(":dir={}", dice.pick({"prev", "next", "both"}));
        options += fmt::format(":refs={}", dice.roll(1, 2));
        options += fmt::format(":dump_pus={}", dice.pick({"chosen", "all"}));
        options += fmt::format(":async_depth={}", dice.roll(1, 4));

        const auto expected = run_stream(options + ":backend=reference", frames);
        const auto actual = run_stream(on_target(options), frames);
        ASSERT_EQ(actual.size(), frames.size());
        for (std::size_t i = 0; i < frames.size(); ++i)
            ASSERT_TRUE(same_field(actual[i], expected[i])) << "seed " << seed << ": " << options;
    }
}

} // namespace
} // namespace bw::test
