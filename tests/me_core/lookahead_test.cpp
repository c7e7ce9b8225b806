// The lookahead's costs: known motion, sums worked out by hand, and the same bits everywhere.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/temporal/reel.hpp"

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using blockwarp::Costs;
using testing::Each;
using testing::HasSubstr;

constexpr const char *kOnCpu = "backend=cpu:goal=coding";

// Those of the last picture.
Costs costs_of(const std::string &options, const Reel &reel, int reach, bool is_weighted = true) {
    const blockwarp::MotionEstimator engine(options);
    const blockwarp::Lookahead lookahead(engine, reach, is_weighted);
    Costs costs(nullptr);
    for (int time = 0; time < reel.length; ++time)
        costs = lookahead.add(engine.prepare(TestPicture(reel.shape, reel.film(time)).view()));
    costs.wait();
    return costs;
}

std::pair<int, int> vector_of(const bw_block_cost &block) {
    return {block.mv.x, block.mv.y};
}

BW_TEST_ON(fast_targets, LookaheadEqualsTheReference);

TEST_P(LookaheadEqualsTheReference, ForAnySizeDepthAndReach) {
    for (const uint32_t seed : {1, 2, 3, 4}) {
        const auto on = [seed](const std::string &options) {
            Dice dice(seed);
            const Shape shape{dice.roll(1, 150), dice.roll(1, 90), dice.pick({8, 10, 12, 16})};
            const int reach = seed == 4 ? BW_MAX_LOOKAHEAD_REACH : dice.roll(1, 4);
            const Film fading = [&](int time) -> Pattern {
                return [=, plain = texture(seed, shape.depth, 5 * time, -time)](int x, int y, int) {
                    return plain(x, y, 0) * (30 - time) / 30;
                };
            };
            const Costs costs = costs_of(options, {shape, reach + 2, fading}, reach, seed != 1);
            std::vector<int64_t> numbers;
            for (int i = 0; i < (shape.width + 15) / 16 * ((shape.height + 15) / 16); ++i) {
                for (int distance = 1; distance <= reach; ++distance) {
                    for (const auto &block :
                         {costs.backward(distance)[i], costs.forward(distance)[i]})
                        numbers.insert(numbers.end(), {block.mv.x, block.mv.y, block.cost});
                    for (int middle = 1; middle < distance; ++middle)
                        numbers.push_back(costs.between(distance, middle)[i]);
                }
            }
            return numbers;
        };
        EXPECT_EQ(on(on_target("goal=coding")), on("goal=coding:backend=reference")) << seed;
    }
}

TEST(Lookahead, FollowsAFastPanBothWaysAtEveryDistance) {
    const Film film = [](int time) { return texture(1, 8, 21 * time, -9 * time); };
    const Costs costs = costs_of(kOnCpu, {{384, 320}, 4, film}, 3);
    const int middle = 10 * 24 + 12;
    for (int distance = 1; distance <= 3; ++distance) {
        EXPECT_EQ(vector_of(costs.backward(distance)[middle]),
                  std::pair(42 * distance, -18 * distance));
        EXPECT_EQ(vector_of(costs.forward(distance)[middle]),
                  std::pair(-42 * distance, 18 * distance));
        EXPECT_EQ(costs.backward(distance)[middle].cost, 2); // Its neighbours' vector takes 2 bits.
    }
    EXPECT_EQ(costs.between(3, 1)[middle], 0);
    EXPECT_EQ(costs.between(3, 2)[middle], 0);
}

TEST(Lookahead, CostsAreSatdAtThePicturesDepth) {
    for (const int depth : {8, 10}) {
        const int step = 1 << (depth - 8);
        const Film film = [=](int time) { return flat(step * (100 + 5 * time * time)); };
        const Costs costs = costs_of(kOnCpu, {{16, 16, depth}, 3, film}, 2, false);
        // A difference of d all over gives each of four cells one coefficient of 16 d, halved.
        EXPECT_EQ(costs.backward(1)->cost, step * (32 * 15 + 2));
        EXPECT_EQ(costs.forward(2)->cost, step * (32 * 20 + 2));
        EXPECT_EQ(costs.between(2, 1)[0], step * 32 * 5);
    }
}

TEST(Lookahead, UndoesAFadeOnlyIfAskedAndOnlyBackward) {
    const Film fading = [](int time) -> Pattern {
        return [=](int x, int y, int) {
            return quantised(scenery(x, y) * (1 - 0.3 * time) + 9 * time);
        };
    };
    const Costs weighted = costs_of(kOnCpu, {{128, 128}, 2, fading}, 1);
    const Costs plain = costs_of(kOnCpu, {{128, 128}, 2, fading}, 1, false);
    for (const int block : {18, 27, 45}) {
        EXPECT_LT(5 * weighted.backward(1)[block].cost, plain.backward(1)[block].cost);
        EXPECT_EQ(weighted.forward(1)[block].cost, plain.forward(1)[block].cost);
    }
}

TEST(Lookahead, VectorsLeaveThePictureByOneBlockAtMost) {
    const Film film = [](int time) -> Pattern {
        return [=](int x, int, int) { return std::clamp(4 * (x - 50 * time), 0, 255); };
    };
    const Costs costs = costs_of(kOnCpu, {{96, 16}, 2, film}, 1, false);
    for (int column = 0; column < 6; ++column)
        for (const bw_block_cost *table : {costs.backward(1), costs.forward(1)})
            EXPECT_THAT(32 * column + table[column].mv.x,
                        testing::AllOf(testing::Ge(-32), testing::Le(6 * 32)));
}

TEST(Lookahead, HasNothingBeyondItsReachOrBeforeTheFirstPicture) {
    const Costs first = costs_of(kOnCpu, {{20, 20}, 1, pan(1)}, 2);
    const Costs fifth = costs_of(kOnCpu, {{20, 20}, 5, pan(1)}, 2);
    EXPECT_THAT((std::array{first.backward(1), fifth.backward(0), fifth.forward(3)}),
                Each(nullptr));
    EXPECT_THAT((std::array{fifth.between(1, 1), fifth.between(2, 0), fifth.between(3, 1)}),
                Each(nullptr));
    EXPECT_NE(fifth.between(2, 1), nullptr);
}

TEST(Lookahead, ABadCallNamesItsFaultAndLosesNothing) {
    const blockwarp::MotionEstimator engine(kOnCpu), other(kOnCpu);
    EXPECT_THAT(error_of([&] { blockwarp::Lookahead(engine, 18, true); }),
                HasSubstr("reach=18: must be 1 to 17"));
    EXPECT_THAT(
        error_of([] { blockwarp::Lookahead(blockwarp::MotionEstimator("backend=cpu"), 1, true); }),
        HasSubstr("goal=coding"));
    const blockwarp::Lookahead lookahead(engine, 1, true);
    const auto add = [&](const blockwarp::MotionEstimator &owner, int width) {
        return lookahead.add(owner.prepare(TestPicture({width, 16}, flat(7)).view()));
    };
    add(engine, 16);
    EXPECT_THAT(error_of([&] { add(engine, 32); }), HasSubstr("the picture is 32x16"));
    EXPECT_THAT(error_of([&] { add(other, 16); }), HasSubstr("another engine"));
    const Costs costs = add(engine, 16);
    costs.wait();
    EXPECT_EQ(costs.backward(1)->cost, 2);
}

} // namespace
} // namespace bw::test
