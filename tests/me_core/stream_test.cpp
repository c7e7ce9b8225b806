// Which frames a stream searches in which, and what it gives back when.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace bw::test {
namespace {

BW_TEST_ON(all_targets, Stream);

const std::string kQuick = "search=full:goal=coding:subpel=1:range=4:";

std::vector<TestPicture> panning(std::initializer_list<Shape> shapes) {
    std::vector<TestPicture> frames;
    for (const Shape shape : shapes)
        frames.emplace_back(shape, texture(1, shape.depth, static_cast<int>(frames.size()), 0));
    return frames;
}

std::vector<std::set<int>> references_used(const std::vector<blockwarp::Field> &fields) {
    std::vector<std::set<int>> used;
    for (const blockwarp::Field &field : fields) {
        used.emplace_back();
        for (const bw_block &block : field)
            used.back().insert(block.reference);
    }
    return used;
}

TEST_P(Stream, GivesEveryFrameOnceAndInOrderAtAnyDepth) {
    const Shape shape{40, 24};
    const auto frames = panning({shape, shape, shape, shape, shape, shape, shape});
    for (const char *direction : {"prev", "next", "both"}) {
        const auto options = [&](int depth) {
            return on_target(
                fmt::format("{}dir={}:refs=3:async_depth={}", kQuick, direction, depth));
        };
        const auto expected = run_stream(options(1), frames);
        for (const int depth : {2, 16}) {
            const auto fields = run_stream(options(depth), frames);
            ASSERT_EQ(fields.size(), frames.size());
            for (int i = 0; i < std::ssize(fields); ++i) {
                EXPECT_EQ(std::pair(fields[i]->frame, fields[i]->time),
                          std::pair(int64_t{i}, i / 25.0));
                EXPECT_TRUE(same_field(fields[i], expected[i]));
            }
        }
    }
}

TEST_P(Stream, TakesOneFrameOrNone) {
    EXPECT_TRUE(run_stream(on_target("dir=both"), {}).empty());
    const auto fields = run_stream(on_target("dir=both"), panning({{9, 9}}));
    ASSERT_EQ(fields.size(), 1U);
    EXPECT_EQ(fields[0].size(), 0U);
}

TEST_P(Stream, ReferencesStopAtAChangeOfSizeOrDepth) {
    const auto frames =
        panning({{32, 16}, {32, 16}, {16, 32}, {32, 16}, {32, 16, 10}, {32, 16, 10}});
    EXPECT_EQ(references_used(run_stream(on_target(kQuick + "dir=both:refs=4"), frames)),
              (std::vector<std::set<int>>{{1}, {-1}, {}, {}, {1}, {-1}}));
}

TEST_P(Stream, ABlockReportsItsBestReferenceAndTheMeansTheNearest) {
    std::vector<TestPicture> frames;
    frames.emplace_back(Shape{16, 16}, flat(100));
    frames.emplace_back(Shape{16, 16}, flat(110));
    frames.emplace_back(Shape{16, 16}, flat(100));
    const auto fields = run_stream(on_target(kQuick + "refs=2"), frames);
    EXPECT_EQ(references_used(fields).back(), std::set{-2});
    EXPECT_EQ(fields.back()->blocks[0].distortion, 0U);
    EXPECT_EQ(fields.back()->mean_distortion, 10);
}

TEST_P(Stream, CostsFollowFromTheReportedNeighboursWhateverTheirReferences) {
    std::vector<TestPicture> frames;
    for (const int frame : {0, 1, 2})
        frames.emplace_back(Shape{96, 64}, [=](int x, int y, int) {
            const bool hidden = frame < 2 && x / 32 % 2 == frame; // Each reference lacks a part.
            return texture(hidden ? 2 : 1, 8, 2 * frame, frame)(x, y, 0);
        });
    const auto bits = [](int difference) {
        return 2 * std::ilogb(2 * std::abs(difference) + 1) + 1;
    };
    for (const std::string goal : {"motion", "coding"}) {
        const std::string options = on_target("block=8:refs=2:range=8:goal=" + goal);
        const auto fields = run_stream(options + ":rate_weight=1", frames);
        ASSERT_EQ(references_used(fields).back(), (std::set{-2, -1}));
        for (const bw_block &block : fields.back()) {
            const bw_vector left = block.x > 0 ? (&block - 1)->mv : bw_vector{};
            const bw_vector above = block.y > 0 ? (&block - 12)->mv : bw_vector{};
            ASSERT_EQ(block.cost - block.distortion,
                      std::min(bits(block.mv.x - left.x) + bits(block.mv.y - left.y),
                               bits(block.mv.x - above.x) + bits(block.mv.y - above.y)));
        }
        if (goal == "motion") { // Which the rate and the metric do not move.
            const auto others = run_stream(options + ":rate_weight=999:metric=ssd", frames);
            EXPECT_TRUE(std::ranges::equal(fields.back(), others.back(), {}, &bw_block::reference,
                                           &bw_block::reference));
        }
    }
}

TEST_P(Stream, MeanMotionIsInPixelsAndFollowsTheDirection) {
    const auto square = [](int dx, int dy) {
        return [=](int x, int y, int) { return x / 8 == 2 + dx && y / 8 == 2 + dy ? 200 : 0; };
    };
    std::vector<TestPicture> frames;
    frames.emplace_back(Shape{64, 64}, square(0, 0));
    frames.emplace_back(Shape{64, 64}, square(3, 4));
    const auto means = [&](const char *direction) {
        const auto fields = run_stream(
            on_target(kQuick + "range=32:block=64:rate_weight=0:dir=" + direction), frames);
        return std::pair(fields[0]->mean_motion, fields[1]->mean_motion);
    };
    EXPECT_EQ(means("both"), std::pair(0.0, 40.0));
    EXPECT_EQ(means("next"), std::pair(40.0, 0.0));
}

TEST_P(Stream, ChosenBlocksTileAnyPicture) {
    for (const Shape shape : {Shape{1, 1}, Shape{7, 130}, Shape{154, 86}, Shape{67, 3}}) {
        const TestPicture current(shape, speckle(1, 8, 256));
        const TestPicture reference(shape, speckle(2, 8, 256));
        for (const char *block : {"tree", "4", "16", "64"})
            for (const std::string &search : {kQuick, std::string("range=4:")})
                EXPECT_TRUE(tiles_the_picture(
                    estimate(on_target(search + "block=" + block), current, reference), -1))
                    << search << block;
    }
}

TEST_P(Stream, AFixedGridIsInRasterOrder) {
    const TestPicture picture({150, 70}, flat(0));
    const auto field = estimate(on_target(kQuick + "block=16"), picture, picture);
    ASSERT_EQ(field.size(), 10U * 5);
    for (int i = 0; const bw_block &block : field) {
        EXPECT_EQ(block.y / 16 * 10 + block.x / 16, i++);
    }
}

TEST_P(Stream, RefusesAFrameWhileItIsFull) {
    const blockwarp::MotionEstimator estimator(on_target(kQuick + "async_depth=2"));
    const TestPicture picture({8, 8}, flat(0));
    EXPECT_EQ(bw_me_send(estimator.get(), &picture.view(), 0), BW_OK);
    EXPECT_EQ(bw_me_send(estimator.get(), &picture.view(), 1), BW_OK);
    EXPECT_EQ(bw_me_send(estimator.get(), &picture.view(), 2), BW_AGAIN);
    EXPECT_TRUE(estimator.receive());
    EXPECT_EQ(bw_me_send(estimator.get(), &picture.view(), 2), BW_OK);
}

} // namespace
} // namespace bw::test
