// What docs/interpolate.md promises. tests/runtime/filter_test.cpp has the timestamps.
#include "tests/temporal/reel.hpp"

namespace bw::test {
namespace {

constexpr Shape kGrayShape{160, 96};
constexpr Shape kColourShape{160, 96, 8, BW_FORMAT_YUV444};

// The filter gets every other frame of the film. This is the error of the frame that it makes for
// time 3.
double interpolation_error(const std::string &options, const Film &film,
                           Area area = {0, 0, 160, 96}, int plane = 0) {
    const Shape shape = plane ? kColourShape : kGrayShape;
    const Reel reel{shape, 4, [&](int time) { return film(2 * time); }};
    const Row made = filtered("interpolate", "fps=50:" + options, reel)[3].planes[plane];
    return distance(cropped(made, shape.width, area),
                    cropped(frame_of({shape, 0, film}, 3).planes[plane], shape.width, area));
}

TEST(Interpolate, DoublingGivesTwiceTheFramesAndKeepsEachOriginal) {
    for (const int length : {1, 2, 5}) {
        const Reel reel{{50, 34, 10, BW_FORMAT_YUV420}, length, pan(2, 3, 10)};
        const std::vector results = filtered("interpolate", "fps=50", reel);
        ASSERT_EQ(results.size(), 2 * length);
        for (int time = 0; time < length; ++time)
            EXPECT_TRUE(results.at(size_t{2} * time) == frame_of(reel, time));
    }
}

TEST(Interpolate, FilmKeepsItsLengthAtAnyRate) {
    const Reel reel{.shape = {16, 16}, .length = 48, .film = pan(1), .time_base = {1001, 24000}};
    EXPECT_EQ(filtered("interpolate", "fps=60000/1001", reel).size(), 120);
    EXPECT_EQ(filtered("interpolate", "fps=12000/1001", reel).size(), 24);
}

TEST(Interpolate, AStillClipComesBackBitForBit) {
    const Reel reel{{70, 45, 8, BW_FORMAT_YUV420}, 4, [](int) { return texture(1, 8); }};
    for (const char *options : {"fps=60", "fps=60:repeats=skip", "fps=60:mi_mode=blend"})
        for (const Shown &result : filtered("interpolate", options, reel))
            EXPECT_TRUE(result == frame_of(reel, 0)) << options;
}

TEST(Interpolate, APanIsRightInEveryPlane) {
    for (const int plane : {0, 2}) {
        EXPECT_LT(interpolation_error("", pan(3.3), {0, 4, 152, 92}, plane), 1.5);
        EXPECT_GT(interpolation_error("mi_mode=blend", pan(3.3), {0, 4, 152, 92}, plane), 10);
    }
}

TEST(Interpolate, PathsBendWhereMotionQuickens) {
    const Film film = [](int time) -> Pattern {
        return [=](int x, int y, int) { return quantised(scenery(x - 0.5 * time * time, y)); };
    };
    EXPECT_LT(interpolation_error("", film, {16, 0, 144, 96}),
              1.5); // A straight path is off by half a pixel.
}

TEST(Interpolate, GroundBesideAMovingThingComesFromTheFrameThatSeesIt) {
    const Film film = [](int time) -> Pattern {
        return [=](int x, int y, int) {
            const int along = x - 6 * time;
            const bool is_thing = along >= 40 && along < 88 && y >= 16 && y < 80;
            return quantised(is_thing ? scenery(along, y, 5) : scenery(x, y));
        };
    };
    for (const Area ground : {Area{52, 24, 56, 72}, {108, 24, 112, 72}})
        EXPECT_LT(interpolation_error("", film, ground),
                  0.75 * interpolation_error("mi_mode=blend", film, ground));
}

TEST(Interpolate, ACaptionStaysStillOverAPan) {
    const Area caption{40, 60, 120, 76};
    const Film film = [=](int time) -> Pattern {
        return [=](int x, int y, int) {
            const bool is_inside =
                x >= caption.left && x < caption.right && y >= caption.top && y < caption.bottom;
            const bool is_ink = is_inside && grain(x / 2, y / 2, 0) > -0.3;
            return is_ink ? 250 : quantised(0.5 * scenery(x - 3 * time, y));
        };
    };
    EXPECT_LT(interpolation_error("", film, caption), 4); // Its ink is about 190 above the ground.
}

TEST(Interpolate, ThinStrokesStayOverAPanThatOutweighsThem) {
    const Film film = [](int time) -> Pattern {
        return [=](int x, int y, int) {
            const bool is_ink = y >= 40 && y < 52 && x >= 40 && x < 120 && x % 11 == 0;
            return is_ink ? 255 : quantised(0.9 * scenery(x - 4 * time, y));
        };
    };
    for (const int x : {55, 66, 77, 88, 99})
        EXPECT_LT(interpolation_error("", film, {x, 40, x + 1, 52}), 1);
}

TEST(Interpolate, FencesAndFadesDoNotBreakUp) {
    const Film fence = [](int time) -> Pattern {
        return [=](int x, int, int) { return quantised(128 + 90 * std::sin(0.7 * (x - time))); };
    };
    const Film dissolve = [](int time) -> Pattern {
        return [=](int x, int y, int) {
            return quantised(std::lerp(scenery(x, y), scenery(x, y, 3), time / 12.0));
        };
    };
    for (const Film &film : {fence, dissolve})
        EXPECT_LT(interpolation_error("", film),
                  1.2 * interpolation_error("mi_mode=blend", film) + 1);
}

TEST(Interpolate, ACutRepeatsTheNearerFrame) {
    const Reel reel{kGrayShape, 4, spliced(pan(1), 2, pan(1, 0, 8, 7))};
    const std::vector results = filtered("interpolate", "fps=75", reel);
    EXPECT_TRUE(results[4] == frame_of(reel, 1));
    EXPECT_TRUE(results[5] == frame_of(reel, 2));
    EXPECT_FALSE(filtered("interpolate", "fps=75:scd=none", reel)[4] == frame_of(reel, 1));
}

TEST(Interpolate, SkippingRepeatsEvensOutAnimationOnTwosAndFours) {
    for (const int hold : {2, 4}) {
        const Reel reel{kGrayShape, 3 * hold,
                        [=](int time) { return pan(1.5)(time / hold * hold); }};
        const std::vector results = filtered("interpolate", "fps=25:repeats=skip", reel);
        const Area inside{8, 8, 152, 88};
        for (int time = 0; time <= 2 * hold; ++time)
            EXPECT_LT(
                distance(cropped(results[time].planes[0], 160, inside),
                         cropped(frame_of({kGrayShape, 0, pan(1.5)}, time).planes[0], 160, inside)),
                1.5);
        EXPECT_TRUE(filtered("interpolate", "fps=25", reel)[1] == frame_of(reel, 0));
    }
}

} // namespace
} // namespace bw::test
