// What docs/denoise.md promises.
#include "tests/temporal/reel.hpp"

namespace bw::test {
namespace {

constexpr Shape kGray{160, 96};
constexpr Shape kColour{160, 96, 8, BW_FORMAT_YUV420};

// What is left of the noise in each frame.
std::vector<double> errors(const std::string &options, const Reel &noisy, const Film &clean) {
    std::vector<double> all;
    for (int time = 0; const Shown &result : filtered("denoise", options, noisy))
        all.push_back(
            distance(result.planes[0], frame_of({noisy.shape, 0, clean}, time++).planes[0]));
    return all;
}

Film with_noise(const Film &clean, double sigma) {
    return [=](int time) -> Pattern {
        return [=, pattern = clean(time)](int x, int y, int i) {
            return quantised(pattern(x, y, i) + sigma * grain(x, y, 4 * time + i));
        };
    };
}

TEST(Denoise, CleansEveryFrameWithoutBeingTold) {
    for (const char *preset : {"preset=good", "preset=fast"})
        for (const double error : errors(preset, {kGray, 7, pan(2, 10)}, pan(2)))
            EXPECT_LT(error, 3.6) << preset;
}

TEST(Denoise, CleansChromaAndKeepsEachPlanesMean) {
    for (const bw_format format : {BW_FORMAT_YUV420, BW_FORMAT_RGB}) {
        const Reel reel{{160, 96, 8, format}, 5, pan(0, 10)};
        const Shown result = filtered("denoise", "", reel)[2];
        for (int plane = 0; plane < 3; ++plane) {
            const Row clean = frame_of({reel.shape, 0, pan(0)}, 2).planes[plane];
            EXPECT_LT(distance(result.planes[plane], clean), 3.3);
            EXPECT_NEAR(mean(result.planes[plane]), mean(clean), 0.25);
        }
    }
}

TEST(Denoise, NeighboursHelpAndOnePhotoIsCleanedToo) {
    const double alone = errors("", {kGray, 1, pan(2, 10)}, pan(2))[0];
    EXPECT_LT(alone, 5);
    EXPECT_LT(errors("", {kGray, 7, pan(2, 10)}, pan(2))[3], 0.75 * alone);
}

TEST(Denoise, MeasuresTheNoiseBesideBarsAndRepeats) {
    for (const double sigma : {3, 12}) {
        const Film boxed = [=](int time) -> Pattern {
            return [=, picture = pan(2, sigma)(time / 2)](int x, int y, int i) {
                return y < 24 || y >= 120 ? 16 : picture(x, y, i);
            };
        };
        for (const Shown &result : filtered("denoise", "", {{192, 144}, 8, boxed}))
            EXPECT_NEAR(result.measures.at(0), sigma, 0.2 * sigma);
    }
}

TEST(Denoise, ACleanPanelDoesNotHideTheNoiseBesideIt) {
    const Film film = [](int time) -> Pattern {
        return [noisy = pan(1, 10)(time)](int x, int y, int i) {
            return x < 96 ? quantised(40 + x + 0.4 * y) : noisy(x, y, i);
        };
    };
    EXPECT_NEAR(filtered("denoise", "", {{256, 144}, 3, film})[1].measures.at(0), 10, 1.5);
}

TEST(Denoise, TextureIsNotNoise) {
    const Film film = [](int time) { return texture(1, 8, 2 * time, time); };
    for (const double error : errors("", {kGray, 5, film}, film))
        EXPECT_LT(error, 1);
}

TEST(Denoise, MeasuresNoiseThatIsCoarseOrGrowsWithBrightness) {
    using Noise = double (*)(int x, int y, int time, double value);
    const Noise coarse = [](int x, int y, int time, double) {
        return 3 * (grain(x, y, time) + grain(x + 1, y, time) + grain(x, y + 1, time) +
                    grain(x + 1, y + 1, time));
    };
    const Noise shot = [](int x, int y, int time, double value) {
        return value / 16 * grain(x, y, time);
    };
    const Film detailed = [](int time) { return texture(1, 8, 2 * time, time); };
    for (const Noise noise : {coarse, shot}) {
        const Film film = [=](int time) -> Pattern {
            return [=, clean = detailed(time)](int x, int y, int i) {
                return quantised(clean(x, y, i) + noise(x, y, time, clean(x, y, i)));
            };
        };
        const auto error = [&](const std::string &sigma) {
            return errors("sigma=" + sigma, {kGray, 7, film}, detailed)[3];
        };
        const double best = std::min({error("6"), error("8"), error("11"), error("15")});
        EXPECT_LT(20 * std::log10(error("auto") / best), 0.5);
    }
}

TEST(Denoise, NoiseFallsAsStrengthRises) {
    double before = 11;
    for (const char *strength : {"0", "0.25", "0.5", "0.75", "1"}) {
        const double error =
            errors(fmt::format("strength={}", strength), {kGray, 3, pan(1, 10)}, pan(1))[1];
        EXPECT_LT(error, before) << strength;
        before = error;
    }
}

TEST(Denoise, ZeroChangesNothingAndAlphaPassesThrough) {
    const Reel reel{kColour, 3, pan(1, 10), {}, BW_ALPHA_STRAIGHT};
    const std::vector<Row> source = frame_of(reel, 1).planes;
    EXPECT_EQ(filtered("denoise", "strength=0", reel)[1].planes, source);
    EXPECT_EQ(filtered("denoise", "sigma=0", reel)[1].planes, source);
    const std::vector<Row> luma_only = filtered("denoise", "chroma=0", reel)[1].planes;
    EXPECT_NE(luma_only[0], source[0]);
    EXPECT_TRUE(std::equal(source.begin() + 1, source.end(), luma_only.begin() + 1));
}

TEST(Denoise, ASquareThatJumpsAboutLeavesNoTrail) {
    const auto left_of = [](int time) { return 8 + 53 * time % 130; };
    const Film clean = [=](int time) -> Pattern {
        return [=](int x, int y, int) {
            const bool is_square = x >= left_of(time) && x < left_of(time) + 16 && y / 16 == 2;
            return quantised(0.5 * scenery(x, y) + (is_square ? 40 : 0));
        };
    };
    const Row result = filtered("denoise", "", {kGray, 7, with_noise(clean, 6)})[3].planes[0];
    const Row truth = frame_of({kGray, 0, clean}, 3).planes[0];
    for (int time = 0; time < 7; ++time) {
        const Area square{left_of(time), 32, left_of(time) + 16, 48};
        EXPECT_NEAR(mean(cropped(result, kGray.width, square)),
                    mean(cropped(truth, kGray.width, square)),
                    2); // A plain mean of the frames is off by 5 or more.
    }
}

TEST(Denoise, FollowsFadesAndFlashes) {
    using Light = double (*)(int time, double value);
    for (const Light light : std::initializer_list<Light>{
             [](int time, double value) { return value * (1 - 0.1 * time); },
             [](int time, double value) { return 0.7 * value + (time == 3 ? 60 : 0); }}) {
        const Film clean = [=](int time) -> Pattern {
            return [=](int x, int y, int) { return quantised(light(time, scenery(x - time, y))); };
        };
        for (const double error : errors("", {kGray, 7, with_noise(clean, 8)}, clean))
            EXPECT_LT(error, 3);
    }
}

} // namespace
} // namespace bw::test
