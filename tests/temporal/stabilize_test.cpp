// What docs/stabilize.md promises.
#include "tests/temporal/reel.hpp"

#include <complex>

namespace bw::test {
namespace {

using Point = std::complex<double>;
using Camera = std::function<Point(int time, Point from_middle)>; // Where it looks in the scenery.

constexpr Shape kShakenShape{192, 128, 16, BW_FORMAT_YUV444};
const Point kMiddle{95.5, 63.5};
constexpr double kPerPixel = 64;

// Luma is the scenery. The two chroma planes hold each pixel's place in it, so a result tells where
// it looks.
Film seen_by(const Camera &camera) {
    return [=](int time) -> Pattern {
        return [=](int x, int y, int i) {
            const Point place = camera(time, Point(x, y) - kMiddle);
            if (i == 0)
                return quantised(scenery(0.6 * place.real(), 0.6 * place.imag()), 16);
            return quantised(128 + kPerPixel / 256 * (i == 1 ? place.real() : place.imag()), 16);
        };
    };
}

Point place_at(const Shown &picture, int x, int y) {
    const auto along = [&](int i) {
        return (picture.planes[i][y * kShakenShape.width + x] - 32768);
    };
    return Point(along(1), along(2)) / kPerPixel;
}

// The mean change of speed, at a point away from the middle.
double jitter(const std::vector<Shown> &results) {
    double sum = 0;
    for (size_t i = 2; i < results.size(); ++i)
        sum += std::abs(place_at(results[i], 30, 20) - 2.0 * place_at(results[i - 1], 30, 20) +
                        place_at(results[i - 2], 30, 20));
    return sum / static_cast<double>(results.size() - 2);
}

Point shaken(int time, Point point) {
    return point * std::polar(1 + 0.003 * grain(time, 0, 0), 0.005 * grain(time, 1, 0)) +
           1.2 * Point(grain(time, 2, 0), grain(time, 3, 0));
}

std::vector<Shown> steadied(const Camera &camera, int length, const std::string &options = "") {
    return filtered("stabilize", options, {kShakenShape, length, seen_by(camera)});
}

TEST(Stabilize, RemovesShakeInPlaceTurnAndScale) {
    EXPECT_GT(jitter(steadied(shaken, 24, "keep=1")), 2);
    EXPECT_LT(jitter(steadied(shaken, 24)), 0.2);
}

TEST(Stabilize, FollowsAPanAndAZoom) {
    const auto intended = [](int time, Point point) {
        return point * (1 - 0.004 * time) + Point(2.0 * time, 0);
    };
    const std::vector results =
        steadied([&](int time, Point point) { return intended(time, shaken(time, point)); }, 30);
    EXPECT_LT(jitter(results), 0.2);
    for (int time = 0; time < 30; ++time)
        EXPECT_LT(std::abs(place_at(results[time], 30, 20) -
                           intended(time, 0.9 * (Point(30, 20) - kMiddle))),
                  2);
}

// Beyond the edge, a place would repeat that of the edge.
TEST(Stabilize, AWhipPanShowsNoBorderAndTakesNoMoreZoom) {
    const Camera whip = [](int time, Point point) {
        return shaken(time, point) + Point(14.0 * std::clamp(time - 12, 0, 5), 0);
    };
    for (int time = 0; const Shown &result : steadied(whip, 30)) {
        const Point origin = whip(time, 0);
        const Point unit = whip(time++, 1) - origin;
        const Point left = (place_at(result, 0, 0) - origin) / unit;
        const Point right = (place_at(result, 191, 127) - origin) / unit;
        EXPECT_NEAR(std::abs(right - left), 0.9 * 2 * std::abs(kMiddle), 3);
        for (const int x : {0, 190})
            for (const int y : {0, 127})
                EXPECT_NEAR(std::abs(place_at(result, x + 1, y) - place_at(result, x, y)), 0.9,
                            0.2);
    }
}

TEST(Stabilize, TheViewNeverSwingsBackAroundAWhipPan) {
    const std::vector results = steadied(
        [](int time, Point point) { return point + 14.0 * std::clamp(time - 18, 0, 4); }, 40);
    for (size_t i = 1; i < results.size(); ++i)
        EXPECT_GT((place_at(results[i], 96, 64) - place_at(results[i - 1], 96, 64)).real(), -0.1);
}

TEST(Stabilize, AFixedViewStaysWhileALargeThingCrossesIt) {
    const Film view = seen_by([](int, Point point) { return point; });
    const Film film = [&](int time) -> Pattern {
        return [=, ground = view(time)](int x, int y, int i) {
            const bool is_thing = i == 0 && std::abs(x - 50 - 4 * time) < 34 && y > 16;
            return is_thing ? quantised(scenery(x - 4 * time, y, 5), 16) : ground(x, y, i);
        };
    };
    for (const Shown &result : filtered("stabilize", "", {kShakenShape, 20, film}))
        EXPECT_LT(std::abs(place_at(result, 30, 20) - 0.9 * (Point(30, 20) - kMiddle)), 0.15);
}

TEST(Stabilize, NoiseWithNothingToTrackDoesNotWander) {
    const Film view = seen_by([](int, Point point) { return point; });
    const Film film = [&](int time) -> Pattern {
        return [=, ground = view(time)](int x, int y, int i) {
            return i == 0 ? quantised(100 + 3 * grain(x, y, time), 16) : ground(x, y, i);
        };
    };
    for (const Shown &result : filtered("stabilize", "", {kShakenShape, 16, film}))
        EXPECT_LT(std::abs(place_at(result, 30, 20) - 0.9 * (Point(30, 20) - kMiddle)), 0.15);
}

TEST(Stabilize, AStillClipThatKeepsEverythingIsUnchanged) {
    const Reel reel{{70, 45, 8, BW_FORMAT_YUV420}, 3, [](int) { return texture(1, 8); }};
    EXPECT_TRUE(filtered("stabilize", "keep=1", reel)[1] == frame_of(reel, 1));
}

// Luma and chroma both hold their own place across the picture.
TEST(Stabilize, ChromaKeepsItsSiting) {
    for (const auto &[siting, offset] : {std::pair{BW_CHROMA_LEFT, 0}, {BW_CHROMA_CENTRE, 128}}) {
        FramePicture picture(
            {64, 16, 16, BW_FORMAT_YUV420},
            [offset = offset](int x, int, int i) {
                return 9000 + (i ? 512 * x + offset : 256 * x);
            },
            BW_ALPHA_IGNORED);
        picture.view.chroma_siting = siting;
        const bw_frame frame{sizeof frame, &picture.view};
        const Shown result =
            shown(*blockwarp::Filter("stabilize", "keep=0.5").render(0, {&frame})->image);
        for (size_t x = 0; x < 32; ++x)
            EXPECT_NEAR(result.planes[1][x], result.planes[0][2 * x] + offset / 2.0, 20);
    }
}

} // namespace
} // namespace bw::test
