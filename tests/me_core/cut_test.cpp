// Scene cuts are told from motion, noise and changes of light.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bw::test {
namespace {

constexpr Shape kShotShape{480, 272};
constexpr const char *kQuickSearch = "search=full:goal=coding:range=1:subpel=1:block=64";

bool is_cut(const Pattern &current, const Pattern &reference, Shape shape = kShotShape) {
    return estimate(kQuickSearch, {shape, current}, {shape, reference})->scene_cut != 0;
}

// `front` wherever it is not negative.
Pattern over(const Pattern &front, const Pattern &back) {
    return [=](int x, int y, int component) {
        const int sample = front(x, y, component);
        return sample >= 0 ? sample : back(x, y, component);
    };
}

Pattern relit(const Pattern &pattern, double gain, int offset) {
    return [=](int x, int y, int component) {
        return std::clamp(static_cast<int>(pattern(x, y, component) * gain) + offset, 0, 255);
    };
}

// Whether a pixel is ink in lines of letters that are 8 pixels wide and 24 apart.
bool is_ink(uint32_t seed, int x, int y) {
    return y % 24 < 12 && x % 8 < 6 && speckle(seed, 8, 6)(x / 8, y / 24, 0) > 0 &&
           speckle(seed + 1, 8, 2)(x / 2, y / 3, 0) > 0;
}

TEST(SceneCut, HasOneScoreWhateverTheSearch) {
    const TestPicture first(kShotShape, texture(1, 8));
    const TestPicture moved(kShotShape, texture(1, 8, 30, -11));
    const TestPicture other(kShotShape, texture(2, 8));
    const double across_a_cut = estimate("", other, first)->cut_score;
    const double within_a_shot = estimate("", moved, first)->cut_score;
    EXPECT_GT(across_a_cut, 0.6);
    EXPECT_LE(across_a_cut, 1);
    EXPECT_LT(within_a_shot, 0.1);
    for (const char *options : {"range=2:block=8", "goal=coding", kQuickSearch}) {
        EXPECT_EQ(estimate(options, other, first)->cut_score, across_a_cut) << options;
        EXPECT_EQ(estimate(options, moved, first)->cut_score, within_a_shot) << options;
    }
}

TEST(SceneCut, IsSetFromTheThresholdUp) {
    const TestPicture first(kShotShape, texture(1, 8));
    const TestPicture other(kShotShape, texture(2, 8));
    const double score = estimate(kQuickSearch, other, first)->cut_score;
    const auto flag_at = [&](double threshold) {
        const std::string options = kQuickSearch + (":cut_threshold=" + std::to_string(threshold));
        return estimate(options, other, first)->scene_cut;
    };
    EXPECT_EQ(flag_at(score), 1);
    EXPECT_EQ(flag_at(score + 0.001), 0);
}

TEST(SceneCut, IsFoundUnderWhatStaysOnTheScreen) {
    const auto banner = [](int x, int y, int) { return y < 216 ? -1 : is_ink(1, x, y) ? 235 : 40; };
    const auto caption = [](int x, int y, int) {
        return y >= 48 && y < 96 && x >= 80 && x < 400 && is_ink(1, x, y) ? 235 : -1;
    };
    const auto black_bars = [](int, int y, int) { return y < 44 || y >= 228 ? 16 : -1; };
    const auto pale_pillars = [](int x, int, int) { return x < 150 || x >= 330 ? 220 : -1; };
    for (int index = 0; const Pattern &overlay :
                        std::array<Pattern, 4>{banner, caption, black_bars, pale_pillars}) {
        const Pattern first = over(overlay, texture(1, 8));
        EXPECT_TRUE(is_cut(over(overlay, texture(2, 8)), first)) << index;
        EXPECT_TRUE(is_cut(over(overlay, flat(16)), first)) << index;
        EXPECT_FALSE(is_cut(over(overlay, texture(1, 8, 9, 4)), first)) << index;
        ++index;
    }
    EXPECT_FALSE(is_cut(over(banner, texture(1, 8)), texture(1, 8)));
    EXPECT_FALSE(is_cut(texture(1, 8), over(caption, texture(1, 8))));
}

TEST(SceneCut, IsFoundOverAScrollingTickerWhichAloneIsNoCut) {
    const auto ticker = [](int scroll) {
        return [=](int x, int y, int) {
            return y < 300 ? -1 : is_ink(1, x + scroll, y) ? 235 : 40;
        };
    };
    const Shape shape{640, 360};
    EXPECT_TRUE(is_cut(over(ticker(4), texture(2, 8)), over(ticker(0), texture(1, 8)), shape));
    EXPECT_FALSE(is_cut(over(ticker(4), flat(16)), over(ticker(0), flat(16)), shape));
}

TEST(SceneCut, IsNotSetByAPlainObjectOnANoisyGround) {
    const auto ball = [](uint32_t seed, int left) {
        return [=, noise = speckle(seed, 3, 8)](int x, int y, int) {
            return noise(x, y, 0) + (std::hypot(x - left, y - 127) < 40 ? 220 : 60);
        };
    };
    for (const int speed : {5, 20, 50})
        EXPECT_FALSE(is_cut(ball(1, 191), ball(2, 191 + speed), {640, 360})) << speed;
}

TEST(SceneCut, IsFoundBetweenCardsThatDifferInBrightnessOrOnlyInColour) {
    const auto card = [](std::array<int, 3> colour) {
        return [=](int, int, int component) { return colour.at(component); };
    };
    const Shape yuv{320, 180, 8, BW_FORMAT_NV12};
    const Shape rgb{320, 180, 8, BW_FORMAT_BGRA};
    EXPECT_TRUE(is_cut(flat(235), flat(16)));
    EXPECT_TRUE(is_cut(card({81, 90, 240}), card({81, 91, 81}), yuv));
    EXPECT_TRUE(is_cut(card({255, 0, 0}), card({0, 131, 0}), rgb));
    EXPECT_FALSE(is_cut(flat(30), flat(16)));
    EXPECT_FALSE(is_cut(card({81, 90, 240}), card({78, 92, 235}), yuv));
}

TEST(SceneCut, IsFoundBetweenSlidesButNotWhenOneScrolls) {
    const auto slide = [](uint32_t seed, int scroll) {
        return [=](int x, int y, int) {
            const int length = 200 + speckle(seed, 8, 200)(0, (y + scroll) / 24, 0);
            const bool is_text = x >= 24 && x < length && is_ink(seed, x, y + scroll);
            return y < 40 ? 70 : is_text ? 20 : 235;
        };
    };
    EXPECT_TRUE(is_cut(slide(10, 0), slide(20, 0)));
    EXPECT_TRUE(is_cut(relit(slide(10, 0), 0.25, 170), relit(slide(20, 0), 0.25, 170)));
    EXPECT_FALSE(is_cut(slide(10, 24), slide(10, 0)));
}

TEST(SceneCut, BetweenTwoFieldsIsFoundOnce) {
    for (const int parity : {0, 1}) {
        const Pattern mixed = [=](int x, int y, int) {
            return texture(1 + (y % 2 == parity), 8)(x, y, 0);
        };
        EXPECT_EQ(is_cut(mixed, texture(1, 8)) + is_cut(texture(2, 8), mixed), 1) << parity;
    }
}

TEST(SceneCut, IsFoundBetweenDarkShotsThatShareStraightEdges) {
    const auto room = [](uint32_t seed) {
        return [dim = relit(texture(seed, 8), 0.12, 16)](int x, int y, int) {
            return dim(x, y, 0) + (x >= 120 && x < 150 ? 50 : 0) + (y >= 200 ? 25 : 0);
        };
    };
    EXPECT_TRUE(is_cut(room(1), room(2)));
}

TEST(SceneCut, IsFoundInANarrowPartOfADeepRange) {
    const auto thermal = [](uint32_t seed, int dx) {
        return
            [scene = texture(seed, 9, dx, 0)](int x, int y, int) { return 29000 + scene(x, y, 0); };
    };
    const Shape deep{480, 272, 16};
    EXPECT_TRUE(is_cut(thermal(2, 0), thermal(1, 0), deep));
    EXPECT_FALSE(is_cut(thermal(1, 12), thermal(1, 0), deep));
}

TEST(SceneCut, IsNotSetByGrainOnAPlainGround) {
    const auto bars = [](int, int y, int) { return y < 40 || y >= 232 ? 16 : -1; };
    for (const double strength : {0.02, 0.1, 0.25}) {
        for (const int size : {1, 2}) {
            const auto grain = [=](uint32_t seed) {
                return relit(
                    [=](int x, int y, int) { return speckle(seed, 8, 256)(x / size, y / size, 0); },
                    strength, 60);
            };
            EXPECT_FALSE(is_cut(grain(1), grain(2))) << strength << ", " << size;
            EXPECT_FALSE(is_cut(over(bars, grain(1)), over(bars, grain(2))))
                << strength << ", " << size;
        }
    }
}

TEST(SceneCut, IsNotSetInAFadeOrAFlashButIsFromBlackToAPicture) {
    const Pattern scene = texture(1, 8);
    for (int step = 0; step < 8; ++step)
        EXPECT_FALSE(is_cut(relit(scene, (step + 1) / 8.0, 0), relit(scene, step / 8.0, 0)))
            << step;
    EXPECT_FALSE(is_cut(relit(scene, 0.08, 230), scene));
    EXPECT_FALSE(is_cut(relit(texture(1, 8, 5, 2), 2.2, 20), scene));
    EXPECT_TRUE(is_cut(scene, flat(16)));
}

TEST(SceneCut, IsNotSetByAPanOfAlmostAThirdOfTheWidth) {
    EXPECT_FALSE(is_cut(texture(1, 8, 145, 0), texture(1, 8)));
    EXPECT_FALSE(is_cut(texture(1, 8, -60, 90), texture(1, 8)));
}

BW_TEST_ON(fast_targets, CutScoreEqualsTheReference);

TEST_P(CutScoreEqualsTheReference, ForEveryKindOfPicture) {
    for (const Shape shape :
         {Shape{1100, 90, 8, BW_FORMAT_YUV420}, Shape{61, 530, 10, BW_FORMAT_NV12, 6},
          Shape{150, 97, 16, BW_FORMAT_RGB}, Shape{3, 1}}) {
        const auto tinted = [&](int component_with_more) {
            return [=](int x, int y, int component) {
                return texture(1, shape.depth - 5)(x, y, 0) +
                       (component == component_with_more ? 1 << (shape.depth - 3) : 0);
            };
        };
        for (const auto &[current, reference] :
             {std::pair<Pattern, Pattern>(texture(1, shape.depth), texture(2, shape.depth)),
              std::pair<Pattern, Pattern>(tinted(1), tinted(2))}) {
            const TestPicture ours(shape, current);
            const TestPicture theirs(shape, reference);
            EXPECT_EQ(
                estimate(on_target(kQuickSearch), ours, theirs)->cut_score,
                estimate(kQuickSearch + std::string(":backend=reference"), ours, theirs)->cut_score)
                << shape.width << "x" << shape.height;
        }
    }
}

} // namespace
} // namespace bw::test
