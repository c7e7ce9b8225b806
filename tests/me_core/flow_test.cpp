// goal=motion follows the known motion of generated scenes.
#include "media/scenes.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bw::test {
namespace {

using media::Point;

constexpr media::Size kSize{480, 272};
const std::string kPyramid = "search=pyramid:goal=motion";

// Frame 0 is searched in frame 1, so the vectors are the scene's velocities.
blockwarp::Field follow(const media::Scene &scene, const std::string &options = kPyramid) {
    return estimate(options, picture_of(scene.render(0)), picture_of(scene.render(1)));
}

// In pixels, one for each pixel that stays in view.
std::vector<double> errors(const blockwarp::Field &field, const media::Scene &scene) {
    const media::Flow truth = scene.flow(0, 1);
    std::vector<double> all;
    for (const bw_block &block : field)
        for (int y = block.y; y < block.y + block.height; ++y)
            for (int x = block.x; x < block.x + block.width; ++x)
                if (truth.is_visible(x, y))
                    all.push_back(
                        length(Point{block.mv.x / 4.0, block.mv.y / 4.0} - truth.at(x, y)));
    return all;
}

double mean(const std::vector<double> &values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double share_above(const std::vector<double> &values, double limit) {
    const auto count = std::ranges::count_if(values, [&](double value) { return value > limit; });
    return static_cast<double>(count) / static_cast<double>(values.size());
}

template <class Predicate>
double share_of_area(const blockwarp::Field &field, Predicate counts) {
    double area = 0;
    for (const bw_block &block : field)
        area += counts(block) ? block.width * block.height : 0;
    return area / field->width / field->height;
}

double share_that_moves(const blockwarp::Field &field) {
    return share_of_area(
        field, [](const bw_block &block) { return std::hypot(block.mv.x, block.mv.y) > 2; });
}

double share_with_vector(const blockwarp::Field &field, int x, int y) {
    return share_of_area(
        field, [=](const bw_block &block) { return block.mv.x == 4 * x && block.mv.y == 4 * y; });
}

// Rounding to quarter pixels alone errs by 0.096 on average.
TEST(TrueMotion, FollowsADriftOfLessThanAPixel) {
    for (const uint32_t seed : {1, 2}) {
        const media::Scene scene = media::drift(kSize, seed);
        EXPECT_LT(mean(errors(follow(scene), scene)), 0.13) << "seed " << seed;
    }
}

TEST(TrueMotion, FollowsFastBlurredMotion) {
    const media::Scene scene = media::fast_motion({640, 360}, 110);
    const blockwarp::Field field = follow(scene);
    EXPECT_LT(share_above(errors(field, scene), 3), 0.1);
    EXPECT_EQ(field->scene_cut, 0);
}

TEST(TrueMotion, FindsObjectsThatRushAgainstTheCamerasMotion) {
    const media::Scene scene = media::fast_motion({1280, 720}, 200);
    EXPECT_LT(share_above(errors(follow(scene), scene), 3), 0.05);
}

TEST(TrueMotion, FindsASmallObjectThatMovesFurtherThanItsSize) {
    const auto frame = [](int left) {
        return [=, back = texture(1, 8), front = texture(2, 8, -left, 0)](int x, int y, int) {
            return (x >= left && x < left + 56 && y >= 100 && y < 156 ? front : back)(x, y, 0);
        };
    };
    const Shape shape{480, 272};
    const blockwarp::Field field = estimate(kPyramid, {shape, frame(150)}, {shape, frame(243)});
    EXPECT_GT(share_with_vector(field, 93, 0) * 480 * 272, 0.7 * 56 * 56);
}

TEST(TrueMotion, SeesNoMotionInANoisyStill) {
    for (const media::Scene &scene : {media::landscape(kSize), media::pan(kSize, {})}) {
        const auto noisy = [&](uint32_t seed) {
            return picture_of(scene.render(0).add_noise(3, seed));
        };
        EXPECT_LE(share_that_moves(estimate(kPyramid, noisy(1), noisy(2))), 0.02);
    }
}

TEST(TrueMotion, SeesNoMotionAndNoCutInAFade) {
    const media::Picture still = media::landscape(kSize).render(0);
    for (const double gain : {1.0, 0.6, 0.3}) {
        const blockwarp::Field field =
            estimate(kPyramid, picture_of(media::Picture(still).gain(gain - 0.1)),
                     picture_of(media::Picture(still).gain(gain)));
        EXPECT_LE(share_that_moves(field), 0.02) << "from " << gain;
        EXPECT_EQ(field->scene_cut, 0) << "from " << gain;
    }
}

// The bands that rounding leaves do move.
TEST(TrueMotion, SeesNoMotionInAFadingClearSky) {
    const auto sky = [](double gain) {
        return TestPicture({854, 480}, [=](int x, int y, int) {
            const double clouds = 5 * std::sin(x / 67.0 + y / 140.0) * std::cos(y / 45.0);
            return static_cast<int>(std::lround(gain * (60 + x / 50.0 + y / 20.0 + clouds)));
        });
    };
    for (const double gain : {1.0, 0.6, 0.3})
        EXPECT_LE(share_that_moves(estimate(kPyramid, sky(gain - 0.1), sky(gain))), 0.02) << gain;
}

TEST(TrueMotion, FollowsMotionThroughAFlash) {
    const media::Scene scene = media::moving_object(kSize, {9, -4}, {-2.5, 1});
    const blockwarp::Field field =
        estimate(kPyramid, picture_of(scene.render(0).flash(0.6)), picture_of(scene.render(1)));
    EXPECT_LT(share_above(errors(field, scene), 0.5), 0.03);
    EXPECT_EQ(field->scene_cut, 0);
}

TEST(TrueMotion, CarriesAPanAcrossFlatAndRepeatingAreas) {
    const auto frame = [](int dx, int dy) {
        return [=, ground = texture(3, 8)](int x, int y, int) {
            x += dx;
            y += dy;
            if (y < 70 || y >= 200 || x < 60 || x >= 420)
                return ground(x, y, 0);
            return x < 220 ? 128 : 70 + 110 * ((x / 6 + y / 6) % 2);
        };
    };
    const Shape shape{480, 272};
    EXPECT_GT(share_with_vector(estimate(kPyramid, {shape, frame(17, -10)}, {shape, frame(0, 0)}),
                                17, -10),
              0.97);
}

// As when an encoder skips blocks of the sky: their faint artefacts stay where they were.
TEST(TrueMotion, CarriesAPanAcrossStillArtefactsButNotAcrossALogo) {
    const auto frame = [](int dx, int dy) {
        return [=, ground = texture(3, 8, dx, dy), logo = texture(4, 8),
                artefacts = texture(5, 8)](int x, int y, int) {
            if (x >= 64 && x < 128 && y >= 384 && y < 448)
                return logo(x, y, 0);
            return y + dy < 160 ? 180 + artefacts(x / 2, y / 2, 0) / 100 : ground(x, y, 0);
        };
    };
    const Shape shape{854, 480};
    const blockwarp::Field field = estimate(kPyramid, {shape, frame(7, 3)}, {shape, frame(0, 0)});
    EXPECT_GT(share_with_vector(field, 7, 3), 0.92);
    const double still_logo = share_of_area(field, [](const bw_block &block) {
        return block.x / 64 == 1 && block.y / 64 == 6 && block.mv.x == 0 && block.mv.y == 0;
    });
    EXPECT_GT(still_logo * 854 * 480, 0.9 * 64 * 64);
}

TEST(TrueMotion, KeepsAPlainBackgroundStillBehindALargeObject) {
    const auto frame = [](int left) {
        return [=, object = texture(3, 8, -left, 0), wall = texture(5, 8)](int x, int y, int) {
            const bool is_object = x >= left && x < left + 560 && y >= 120;
            return is_object ? object(x, y, 0) : 180 + wall(x / 4, y / 4, 0) / 40;
        };
    };
    const Shape shape{854, 480};
    const blockwarp::Field field = estimate(kPyramid, {shape, frame(140)}, {shape, frame(149)});
    EXPECT_NEAR(share_that_moves(field), 560.0 * 360 / (854 * 480), 0.05);
}

TEST(TrueMotion, ReportsAPanAsWholeCtus) {
    for (const Point velocity : {Point{5, -3}, Point{-12.25, 6.5}, Point{0.7, 2.2}}) {
        const blockwarp::Field field = follow(media::pan({512, 320}, velocity));
        EXPECT_GT(share_of_area(field,
                                [](const bw_block &block) {
                                    return block.width == 64 && block.height == 64;
                                }),
                  0.9)
            << velocity.x;
    }
}

TEST(TrueMotion, SplitsTheTreeAlongAnObjectsEdge) {
    const media::Scene scene = media::moving_object(kSize, {6, 3});
    const double with_tree = share_above(errors(follow(scene), scene), 1);
    EXPECT_LT(with_tree, 0.01);
    EXPECT_LT(with_tree, share_above(errors(follow(scene, kPyramid + ":block=16"), scene), 1));
}

TEST(TrueMotion, GivesABlockOnAnEdgeOneOfItsMotionsAndNoBlend) {
    const blockwarp::Field field =
        follow(media::moving_object(kSize, {8, 0}), kPyramid + ":block=32");
    EXPECT_GT(share_with_vector(field, 8, 0), 0.08);
    EXPECT_GT(share_with_vector(field, 8, 0) + share_with_vector(field, 0, 0), 0.95);
}

TEST(TrueMotion, KeepsToTheRangeAndTheSubpelStep) {
    const media::Scene scene = media::moving_object({200, 120}, {-21.3, 14.6}, {2.3, 0.8});
    for (const int range : {1, 7, 20}) {
        for (const int subpel : {1, 2, 4}) {
            for (const bw_block &block :
                 follow(scene, fmt::format("{}:range={}:subpel={}:dump_pus=all", kPyramid, range,
                                           subpel))) {
                ASSERT_LE(std::max(std::abs(block.mv.x), std::abs(block.mv.y)), 4 * range);
                ASSERT_EQ((block.mv.x | block.mv.y) % (4 / subpel), 0) << describe(block);
            }
        }
    }
}

TEST(TrueMotion, ReachesTheEndOfTheLongestRange) {
    const Shape shape{1600, 128};
    const blockwarp::Field field =
        estimate(kPyramid + ":range=512", {shape, texture(4, 8, -512, 0)}, {shape, texture(4, 8)});
    EXPECT_GT(share_with_vector(field, -512, 0), 0.6);
}

TEST(TrueMotion, IsFoundAtEveryDepthAndFromAnExhaustiveSearch) {
    const media::Scene scene = media::moving_object({320, 200}, {7.5, -2}, {-1, 0.25});
    for (const int depth : {8, 10, 12}) {
        for (const char *search : {"pyramid", "full:range=12"}) {
            const blockwarp::Field field =
                estimate(fmt::format("goal=motion:search={}", search),
                         picture_of(scene.render(0), depth), picture_of(scene.render(1), depth));
            EXPECT_LT(share_above(errors(field, scene), 0.3), 0.03) << depth << " bits, " << search;
        }
    }
}

TEST(TrueMotion, PrefersTheReferenceThatShowsTheBlock) {
    const Shape shape{256, 128};
    std::vector<TestPicture> frames;
    frames.emplace_back(shape, texture(5, 8));
    frames.emplace_back(shape, flat(200));
    frames.emplace_back(shape, texture(5, 8, 4, 2));
    const auto fields = run_stream(kPyramid + ":refs=2", frames);
    EXPECT_GT(share_of_area(fields[2], [](const bw_block &block) { return block.reference == -2; }),
              0.95);
}

// As sensors write them: offset + texture of so many bits, with a hot spot at the top of the range.
TEST(TrueMotion, IsFoundWhateverPartOfTheRangeIsUsed) {
    struct Use {
        int depth, bits, offset;
    };
    for (const Use use : {Use{16, 10, 0}, Use{16, 8, 0}, Use{16, 9, 29000}, Use{16, 5, 1000},
                          Use{12, 6, 256}, Use{10, 5, 64}, Use{8, 4, 16}}) {
        for (const bool has_hot_spot : {false, true}) {
            const auto frame = [=](int dx, int dy) {
                return TestPicture({480, 272, use.depth}, [=](int x, int y, int) {
                    const bool is_hot = has_hot_spot && (x + dx) / 24 == 5 && (y + dy) / 24 == 5;
                    return is_hot ? (1 << use.depth) - 1
                                  : use.offset + texture(1, use.bits, dx, dy)(x, y, 0);
                });
            };
            EXPECT_GT(share_with_vector(estimate(kPyramid, frame(21, -13), frame(0, 0)), 21, -13),
                      0.95)
                << use.bits << " of " << use.depth << " bits, from " << use.offset << ", "
                << has_hot_spot;
        }
    }
}

Pattern grain(uint32_t seed, int bits, int size) {
    return [=](int x, int y, int) {
        return 100 + speckle(seed, bits, 1 << bits)(x / size, y / size, 0);
    };
}

TEST(TrueMotion, SeesNoMotionInPureNoise) {
    for (const Shape shape : {Shape{640, 360}, Shape{200, 120}, Shape{640, 360, 16}})
        for (const int bits : {2, 4, 7})
            for (const int size : {1, 2})
                EXPECT_LE(share_that_moves(estimate(kPyramid, {shape, grain(1, bits, size)},
                                                    {shape, grain(2, bits, size)})),
                          0.01)
                    << shape.width << " wide, " << bits << " bits, grains of " << size;
}

TEST(TrueMotion, KeepsANoisyGroundStillAroundAnObject) {
    const auto frame = [](uint32_t seed, int left) {
        return TestPicture({640, 360}, [=](int x, int y, int) {
            const bool is_object = x >= left && x < left + 160 && y >= 100 && y < 220;
            return (is_object ? texture(1, 8, -left, 0) : grain(seed, 4, 1))(x, y, 0);
        });
    };
    const blockwarp::Field field = estimate(kPyramid, frame(1, 200), frame(2, 207));
    EXPECT_GT(share_with_vector(field, 7, 0) * 640 * 360, 0.9 * 160 * 120);
    // A group of nodes is 32 pixels wide, and one beside the object may go with it.
    EXPECT_LT(share_that_moves(field) * 640 * 360, (160 + 2 * 32) * (120 + 2 * 32));
}

TEST(TrueMotion, SeesNoMotionInGrainBetweenBars) {
    const auto frame = [](uint32_t seed) {
        return TestPicture({640, 360}, [=](int x, int y, int) {
            return y < 46 || y >= 314 ? 16 : grain(seed, 3, 1)(x, y, 0);
        });
    };
    EXPECT_LE(share_that_moves(estimate(kPyramid, frame(1), frame(2))), 0.02);
}

TEST(TrueMotion, FollowsASmallBallOverANoisyGround) {
    const auto frame = [](uint32_t seed, int left, int top) {
        return TestPicture({640, 360}, [=](int x, int y, int) {
            return grain(seed, 3, 1)(x, y, 0) + (std::hypot(x - left, y - top) < 8 ? 120 : 0);
        });
    };
    const blockwarp::Field field = estimate(kPyramid, frame(1, 204, 108), frame(2, 209, 105));
    const double followed = share_of_area(field, [](const bw_block &block) {
        return std::abs(block.mv.x - 4 * 5) <= 4 && std::abs(block.mv.y + 4 * 3) <= 4;
    });
    EXPECT_GT(followed * 640 * 360, 200);
}

TEST(TrueMotion, KeepsAFenceStillWhenSomethingPassesItByWholePeriods) {
    const auto frame = [](int left) {
        return TestPicture({640, 360}, [=](int x, int y, int) {
            const bool is_object = x >= left && x < left + 100 && y >= 100 && y < 200;
            return is_object ? texture(1, 8, -left, 0)(x, y, 0) : 50 + 150 * (x / 6 % 2);
        });
    };
    EXPECT_LT(share_that_moves(estimate(kPyramid, frame(200), frame(224))), 0.1);
}

TEST(TrueMotion, FollowsATextureThatLooksLikeNoise) {
    const auto frame = [](int dx, int dy) {
        return TestPicture({480, 272},
                           [=](int x, int y, int) { return grain(1, 7, 1)(x + dx, y + dy, 0); });
    };
    EXPECT_GT(share_with_vector(estimate(kPyramid, frame(19, 7), frame(0, 0)), 19, 7), 0.95);
}

// Every line begins with the same 200 pixels, which match as well one line up or down.
TEST(TrueMotion, MovesAPageOfLikeLinesAsOnePiece) {
    constexpr int kPitch = 13;
    const auto page = [](int scroll) {
        return TestPicture({560, 320}, [=](int x, int y, int) {
            y += scroll;
            const bool is_ink =
                y % kPitch < 8 && x % 7 < 5 && speckle(1, 8, 2)(x, x < 200 ? y % kPitch : y, 0) > 0;
            return is_ink ? 220 : 16;
        });
    };
    for (const int scroll : {3, kPitch, 3 * kPitch}) {
        const blockwarp::Field field = estimate(kPyramid, page(scroll), page(0));
        EXPECT_GT(share_with_vector(field, 0, scroll), 0.95 * (320 - scroll) / 320) << scroll;
    }
}

// Blurred noise that repeats every 120 rows, so nothing in the picture can rule a repeat out.
TEST(TrueMotion, PrefersThePanToItsRepeatsWhereTheWholePictureRepeats) {
    constexpr int kBlur = 12;
    const Pattern noise = speckle(8, 8, 256);
    const auto frame = [&](int left) {
        return TestPicture({480, 320}, [&](int x, int y, int) {
            int sum = 0;
            for (int i = 0; i < kBlur * kBlur; ++i)
                sum += noise(x + left + i % kBlur, (y + i / kBlur) % 120, 0) - 128;
            return std::clamp(128 + sum / (2 * kBlur), 0, 255);
        });
    };
    const auto is_repeat = [](const bw_block &block) { return std::abs(block.mv.y) > 32; };
    EXPECT_EQ(share_of_area(estimate(kPyramid, frame(6), frame(0)), is_repeat), 0);
}

BW_TEST_ON(fast_targets, FlowEqualsTheReference);

// Larger than other pictures in the tests, so that the pyramid has all its levels.
TEST_P(FlowEqualsTheReference, OnFastMotionAndOnNoise) {
    const media::Scene scene = media::fast_motion({530, 150}, 24);
    const TestPicture current = picture_of(scene.render(0).add_noise(2, 1));
    const Shape shape{530, 150};
    for (const TestPicture &reference :
         {picture_of(scene.render(1)), TestPicture(shape, speckle(1, 8, 2))}) {
        const std::string options = kPyramid + ":dump_pus=all";
        EXPECT_TRUE(same_field(estimate(on_target(options), current, reference),
                               estimate(options + ":backend=reference", current, reference)));
    }
}

TEST_P(FlowEqualsTheReference, OnDimPicturesGrainAndRepeats) {
    const auto frame = [](int index, int depth) {
        return TestPicture({300, 170, depth}, [=](int x, int y, int) {
            const int row = y + 11 * index;
            return x < 100 ? grain(index + 1, 4, 1)(x, y, 0)
                           : 90 + speckle(1, 5, 2)(x, x < 200 ? row % 11 : row, 0);
        });
    };
    for (const int depth : {8, 10, 16})
        EXPECT_TRUE(
            same_field(estimate(on_target(kPyramid), frame(1, depth), frame(0, depth)),
                       estimate(kPyramid + ":backend=reference", frame(1, depth), frame(0, depth))))
            << depth;
}

} // namespace
} // namespace bw::test
