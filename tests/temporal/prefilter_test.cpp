// The temporal filter for encoders: what it removes and keeps, and the same bits everywhere.
#include "tests/temporal/prefilter.hpp"

#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

#include <future>

namespace bw::test {
namespace {

using testing::HasSubstr;

constexpr Shape kShape{128, 96, 8, BW_FORMAT_YUV444};

BW_TEST_ON(fast_targets, PrefilterOnAnyDevice);

TEST_P(PrefilterOnAnyDevice, EqualsTheReference) {
    for (const uint32_t seed : {1, 2, 3}) {
        Dice dice(seed);
        const int depth = dice.pick({8, 10, 16});
        const bw_format format =
            std::array{BW_FORMAT_YUV420, BW_FORMAT_NV16, BW_FORMAT_GRAY}[seed - 1];
        const Reel reel{{dice.roll(1, 90), dice.roll(1, 60), depth, format},
                        4,
                        pan(1.5, 4, depth),
                        seed == 3 ? BW_FIELD_ORDER_TOP_FIRST : BW_FIELD_ORDER_PROGRESSIVE};
        bw_prefilter prefilter = kUsualPrefilter;
        prefilter.qp = dice.roll(15, 51);
        prefilter.type = dice.roll(BW_PICTURE_I, BW_PICTURE_B);
        const int current = dice.roll(0, 3);
        EXPECT_EQ(prefiltered(on_target("goal=coding"), reel, current, prefilter),
                  prefiltered("backend=reference", reel, current, prefilter))
            << seed;
    }
}

TEST_P(PrefilterOnAnyDevice, ThreadsMayFilterAtOnce) {
    const Reel reel{{48, 32}, 3, pan(1, 3)};
    const blockwarp::MotionEstimator engine(on_target("goal=coding"));
    std::array<blockwarp::Source, 3> sources;
    std::array<const bw_source *, 3> window{};
    for (int time = 0; time < 3; ++time) {
        sources.at(time) = engine.keep_source(TestPicture(reel.shape, reel.film(time)).view());
        window.at(time) = sources.at(time).get();
    }
    std::array<std::future<Shown>, 3> results;
    for (int time = 0; time < 3; ++time) {
        results.at(time) = std::async(std::launch::async, [&, time] {
            bw_prefilter prefilter = kUsualPrefilter;
            prefilter.sources = window.data();
            prefilter.source_count = 3;
            prefilter.current = time;
            const TestPicture target(reel.shape, flat(0));
            engine.prefilter(prefilter, target.view());
            return shown(target.view());
        });
    }
    for (int time = 0; time < 3; ++time)
        EXPECT_EQ(results.at(time).get(), prefiltered("backend=cpu", reel, time));
}

// As when a caller pads the window at a clip's start.
TEST(Prefilter, ASourceThatIsGivenTwiceCountsAsACopyOfItWould) {
    const Reel reel{kShape, 4, pan(3.3, 3)};
    const auto filtered = [&](std::array<int, 5> order) {
        const blockwarp::MotionEstimator engine("backend=cpu");
        std::vector<blockwarp::Source> sources;
        for (const int time : {0, 0, 1, 2, 3})
            sources.push_back(engine.keep_source(TestPicture(kShape, reel.film(time)).view()));
        std::array<const bw_source *, 5> window{};
        std::ranges::transform(order, window.begin(), [&](int i) { return sources[i].get(); });
        bw_prefilter prefilter = kUsualPrefilter;
        prefilter.sources = window.data();
        prefilter.source_count = 5;
        prefilter.current = 2;
        const TestPicture target(kShape, flat(0));
        engine.prefilter(prefilter, target.view());
        return shown(target.view());
    };
    EXPECT_EQ(filtered({0, 0, 2, 3, 4}), filtered({0, 1, 2, 3, 4}));
}

TEST(Prefilter, TakesMostNoiseOutOfEveryPlaneOfAMovingPicture) {
    const Shown result = prefiltered("backend=cpu", {kShape, 9, pan(1.3, 3)}, 4);
    const Shown clean = frame_of({kShape, 9, pan(1.3)}, 4);
    for (int plane = 0; plane < 3; ++plane)
        EXPECT_LT(distance(result.planes[plane], clean.planes[plane]), 0.6 * 3) << plane;
}

TEST(Prefilter, LeavesACleanMovingPictureNearlyAsItIs) {
    const Reel reel{kShape, 9, pan(1.3)};
    EXPECT_LT(distance(prefiltered("backend=cpu", reel, 4).planes[0], frame_of(reel, 4).planes[0]),
              0.8);
}

TEST(Prefilter, KeepsAFlickerThatIsAsStrongAsTheNoiseItRemoves) {
    const Film flicker = [](int time) -> Pattern {
        return [=](int x, int y, int) { return quantised(scenery(x, y) + (time == 2 ? 8 : 0)); };
    };
    const auto change = [](const Film &film) {
        const Reel reel{{64, 48}, 5, film};
        return distance(prefiltered("backend=cpu", reel, 2).planes[0], frame_of(reel, 2).planes[0]);
    };
    EXPECT_LT(change(flicker), 1.5);
    EXPECT_GT(change(pan(0, 8 / std::sqrt(2))), 3);
}

TEST(Prefilter, ChangesMoreAtHigherQpsSpacingsAndStrengths) {
    const Reel reel{{64, 48}, 5, pan(1, 5)};
    const auto change = [&](int qp, int spacing, float strength) {
        bw_prefilter prefilter = kUsualPrefilter;
        prefilter.qp = qp;
        prefilter.spacing = spacing;
        prefilter.strength = strength;
        return distance(prefiltered("backend=cpu", reel, 2, prefilter).planes[0],
                        frame_of(reel, 2).planes[0]);
    };
    EXPECT_EQ(change(51, 4, 0), 0);
    EXPECT_LT(change(0, 4, 1), 0.5);
    EXPECT_LT(change(20, 4, 1), change(32, 4, 1));
    EXPECT_LT(change(32, 1, 1), change(32, 4, 1));
    EXPECT_LT(change(32, 4, 1), change(32, 4, 2));
}

TEST(Prefilter, UsesNoPictureBeyondACut) {
    bw_prefilter strongest = kUsualPrefilter;
    strongest.qp = 51;
    strongest.strength = BW_MAX_PREFILTER_STRENGTH;
    const Film other = [](int) { return texture(5, 8); };
    EXPECT_EQ(prefiltered("backend=cpu", {kShape, 6, spliced(pan(1, 3), 3, other)}, 2, strongest),
              prefiltered("backend=cpu", {kShape, 3, pan(1, 3)}, 2, strongest));
}

TEST(Prefilter, GivesALonePictureBack) {
    const Reel reel{{33, 17, 10, BW_FORMAT_YUV420}, 1, pan(0, 5, 10)};
    EXPECT_EQ(prefiltered("backend=cpu", reel, 0), frame_of(reel, 0));
}

TEST(Prefilter, ABadCallNamesItsFault) {
    const auto error = [](const Shape &shape, int current, float strength, int type) {
        bw_prefilter prefilter = kUsualPrefilter;
        prefilter.strength = strength;
        prefilter.type = type;
        return error_of(
            [&] { prefiltered("backend=cpu", {shape, 2, pan(1)}, current, prefilter); });
    };
    EXPECT_THAT(error({8, 8}, 2, 1, 0), HasSubstr("current=2: must be 0 to 1"));
    EXPECT_THAT(error({8, 8}, 0, NAN, 0), HasSubstr("strength=nan: must be 0 to 2"));
    EXPECT_THAT(error({8, 8}, 0, 1, 3), HasSubstr("type=3"));
    EXPECT_THAT(error({8, 8, 8, BW_FORMAT_RGB}, 0, 1, 0), HasSubstr("takes YUV or gray"));

    const blockwarp::MotionEstimator engine("backend=cpu"), other("backend=cpu");
    const TestPicture narrow({8, 8}, flat(0)), wide({16, 8}, flat(0));
    const blockwarp::Source source = engine.keep_source(narrow.view());
    const bw_source *window = source.get();
    bw_prefilter prefilter = kUsualPrefilter;
    prefilter.sources = &window;
    prefilter.source_count = 1;
    EXPECT_THAT(error_of([&] { engine.prefilter(prefilter, wide.view()); }),
                HasSubstr("the target is 16x8"));
    EXPECT_THAT(error_of([&] { other.prefilter(prefilter, narrow.view()); }),
                HasSubstr("another engine"));
}

} // namespace
} // namespace bw::test
