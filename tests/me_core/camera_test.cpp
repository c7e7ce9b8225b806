// The camera's motion is the background's, and a block's confidence says whether it has a match.
#include "media/scenes.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using testing::Each;

constexpr media::Size kFilmSize{480, 272};
constexpr Shape kFilmShape{kFilmSize.width, kFilmSize.height};

blockwarp::Field search(const media::Scene &scene, const std::string &options = "") {
    return estimate(options, picture_of(scene.render(0).add_noise(2, 1)),
                    picture_of(scene.render(1).add_noise(2, 2)));
}

TEST(Camera, FollowsTheBackgroundBehindALargeForeground) {
    for (uint32_t seed = 1; seed <= 6; ++seed) {
        const media::Scene scene = media::foreground(kFilmSize, seed % 2 ? 2 : 8, seed);
        EXPECT_LT(corner_error(scene.flow(0, 1), search(scene)->camera), 0.1) << seed;
    }
}

TEST(Camera, FollowsAPanInATinyPicture) {
    for (const media::Size size : {media::Size{16, 16}, {64, 12}, {32, 32}}) {
        const media::Scene scene = media::pan(size, {1, -1});
        EXPECT_LT(corner_error(scene.flow(0, 1), search(scene)->camera), 0.3) << size.width;
    }
}

// The top of the background is a blank sky, and a sharper foreground fills the left third.
TEST(Camera, FollowsAPartlyBlankBackground) {
    const auto frame = [](int time) {
        return [=, ground = texture(1, 8, 5 * time, -3 * time),
                front = texture(2, 8, -4 * time, 0)](int x, int y, int i) {
            if (x - 4 * time < kFilmShape.width / 3)
                return front(x, y, i);
            return y - 3 * time < kFilmShape.height / 3 ? 200 : 100 + ground(x, y, i) / 4;
        };
    };
    const media::Flow truth{kFilmSize, std::vector(kFilmSize.area(), media::Point{5, -3})};
    EXPECT_LT(
        corner_error(truth, estimate("", {kFilmShape, frame(1)}, {kFilmShape, frame(0)})->camera),
        0.1);
}

TEST(Camera, IsFittedToTheBlocksOfASearchForCoding) {
    const media::Scene scene = media::foreground(kFilmSize, 4);
    for (const char *options : {"goal=coding", "goal=coding:block=16"})
        EXPECT_LT(corner_error(scene.flow(0, 1), search(scene, options)->camera), 0.3) << options;
}

TEST(Camera, RestsBehindALoneObjectInNoiseAndAcrossACut) {
    const auto object = [](int shift) {
        return [=, pattern = texture(1, 8, shift, 0)](int x, int y, int i) {
            return std::abs(x + shift - 200) < 50 && std::abs(y - 130) < 40 ? pattern(x, y, i) : 90;
        };
    };
    const auto noise = [](uint32_t seed) {
        return [pattern = speckle(seed, 8, 256)](int x, int y, int i) {
            return 120 + pattern(x, y, i) / 16;
        };
    };
    const std::vector<std::pair<Pattern, Pattern>> pairs{
        {object(3), object(0)}, {noise(1), noise(2)}, {texture(1, 8), texture(2, 8)}};
    for (const auto &[current, reference] : pairs)
        EXPECT_THAT(estimate("", {kFilmShape, current}, {kFilmShape, reference})->camera, Each(0));
}

// Means over the blocks that stay in view, and over those that are wholly out of it.
std::pair<double, double> confidence_by_sight(const media::Scene &scene,
                                              const std::string &options) {
    const media::Flow truth = scene.flow(0, 1);
    std::array<double, 2> sums{}, counts{};
    for (const bw_block &block : search(scene, options)) {
        int seen = 0;
        for (int i = 0; i < block.width * block.height; ++i)
            seen += truth.is_visible(block.x + i % block.width, block.y + i / block.width) ? 1 : 0;
        if (seen == 0 || seen == block.width * block.height) {
            sums[seen == 0 ? 1 : 0] += block.confidence;
            ++counts[seen == 0 ? 1 : 0];
        }
    }
    return {sums[0] / counts[0], sums[1] / counts[1]};
}

TEST(BlockConfidence, IsLowWhereABlockIsCoveredOrLeavesThePicture) {
    for (const media::Scene &scene :
         {media::moving_object(kFilmSize, {40, 0}), media::pan(kFilmSize, {-36, 0})}) {
        const auto [seen, hidden] = confidence_by_sight(scene, "block=16");
        EXPECT_GT(seen, 70);
        EXPECT_LT(hidden, 20);
    }
}

TEST(BlockConfidence, IsLowAlongNoisyStripes) {
    const auto stripes = [](uint32_t seed) {
        return [noise = speckle(seed, 8, 256)](int x, int y, int i) {
            return 40 + 12 * std::abs((x + y) % 24 - 12) + noise(x, y, i) / 36;
        };
    };
    const blockwarp::Field field =
        estimate("block=16", {kFilmShape, stripes(1)}, {kFilmShape, stripes(2)});
    const auto sure =
        std::ranges::count_if(field, [](const bw_block &block) { return block.confidence > 50; });
    EXPECT_LT(sure, std::ssize(field) / 5);
}

TEST(BlockConfidence, IsZeroWithNothingToMatchAndAcrossACutInEitherDirection) {
    for (const bw_block &block : estimate("", {kFilmShape, flat(90)}, {kFilmShape, flat(90)}))
        EXPECT_EQ(block.confidence, 0);
    std::vector<TestPicture> frames;
    frames.emplace_back(kFilmShape, texture(1, 8));
    frames.emplace_back(kFilmShape, texture(1, 8, 2, 1));
    frames.emplace_back(kFilmShape, texture(2, 8));
    for (const char *goal : {"motion", "coding"}) {
        const auto fields = run_stream(std::string("dir=both:block=32:goal=") + goal, frames);
        for (const bw_block &block : fields[1])
            EXPECT_EQ(block.confidence > 0, block.reference < 0) << describe(block);
    }
}

} // namespace
} // namespace bw::test
