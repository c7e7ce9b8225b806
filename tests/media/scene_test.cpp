// The generated scenes are the ground truth of other tests, so their flow must fit their pictures.
#include "media/scenes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bw::media {
namespace {

constexpr Size kSize{192, 108};

double bilinear(const Plane &plane, double x, double y) {
    const auto at = [&](double px, double py) {
        return plane.at(std::clamp(static_cast<int>(px), 0, plane.size.width - 1),
                        std::clamp(static_cast<int>(py), 0, plane.size.height - 1));
    };
    const double left = std::floor(x);
    const double top = std::floor(y);
    return std::lerp(std::lerp(at(left, top), at(left + 1, top), x - left),
                     std::lerp(at(left, top + 1), at(left + 1, top + 1), x - left), y - top);
}

// The mean difference between the visible pixels and where the flow, plus `bias`, leads.
double warping_error(const Scene &scene, double from, double to, Point bias) {
    const Plane source = scene.render(from).gray();
    const Plane target = scene.render(to).gray();
    const Flow flow = scene.flow(from, to);
    double sum = 0;
    for (int y = 0; y < source.size.height; ++y) {
        for (int x = 0; x < source.size.width; ++x) {
            const Point move = flow.at(x, y) + bias;
            if (flow.is_visible(x, y))
                sum += std::abs(source.at(x, y) - bilinear(target, x + move.x, y + move.y));
        }
    }
    return sum / static_cast<double>(std::ranges::count(flow.visible, 1));
}

void expect_flow_fits_best(const Scene &scene, double from, double to, double nudge) {
    const double error = warping_error(scene, from, to, {});
    for (const Point bias : {Point{nudge, 0}, Point{-nudge, 0}, Point{0, nudge}, Point{0, -nudge}})
        EXPECT_LT(error, warping_error(scene, from, to, bias)) << bias.x << ", " << bias.y;
}

double mean(const Plane &plane) {
    return std::accumulate(plane.samples.begin(), plane.samples.end(), 0.0) /
           static_cast<double>(plane.samples.size());
}

Picture filled(Size size, uint32_t hex) {
    Picture picture(size);
    for (int y = 0; y < size.height; ++y)
        std::fill_n(&picture.at(0, y), size.width, rgb(hex));
    return picture;
}

TEST(Scene, WholePixelPanShiftsThePictureExactly) {
    const Scene scene = pan({67, 45}, {5, -3});
    const Plane before = scene.render(2).gray();
    const Plane after = scene.render(3).gray();
    const Flow flow = scene.flow(3, 2);
    for (int y = 0; y < 45; ++y) {
        for (int x = 0; x < 67; ++x) {
            ASSERT_NEAR(length(flow.at(x, y) - Point{-5, 3}), 0, 1e-9);
            ASSERT_EQ(flow.is_visible(x, y), x >= 5 && y < 42);
            if (flow.is_visible(x, y)) {
                ASSERT_EQ(after.at(x, y), before.at(x - 5, y + 3));
            }
        }
    }
}

TEST(Scene, AnObjectHidesTheBackgroundAheadOfIt) {
    // The disc has radius 25 around (50, 50).
    const Flow flow = moving_object({100, 100}, {10, 0}).flow(0, 1);
    EXPECT_NEAR(flow.at(73, 50).x, 10, 1e-9);
    EXPECT_TRUE(flow.is_visible(73, 50));
    EXPECT_NEAR(flow.at(77, 50).x, 0, 1e-9);
    EXPECT_FALSE(flow.is_visible(77, 50));
    EXPECT_TRUE(flow.is_visible(87, 50));
    EXPECT_TRUE(flow.is_visible(22, 50));
}

TEST(Scene, FlowFitsThePicturesBetterThanAnyNearbyMotion) {
    expect_flow_fits_best(landscape(kSize), 60, 55, 0.25);
    expect_flow_fits_best(drift(kSize), 1, 0, 0.25);
    expect_flow_fits_best(fast_motion(kSize, 40), 0, 1, 1);
}

TEST(Scene, DriftStaysUnderAPixelAndFastMotionPassesAHundred) {
    for (const Point move : drift(kSize).flow(1, 0).vectors)
        ASSERT_LT(length(move), 1);
    for (const Point move : fast_motion(kSize).flow(0, 1).vectors)
        ASSERT_GT(length(move), 100);
}

TEST(Scene, TheSeedAloneDecidesTheTexture) {
    const auto picture = [](uint32_t seed) { return pan(kSize, {}, seed).render(0).gray(); };
    EXPECT_EQ(picture(7).samples, picture(7).samples);
    EXPECT_NE(picture(7).samples, picture(8).samples);
}

TEST(Scene, TheLandscapeHasNoHolesAtAnyTimeOrShape) {
    for (const Size size : {Size{1, 1}, Size{7, 130}, Size{130, 7}, Size{160, 90}}) {
        const Scene scene = landscape(size);
        for (int frame = -1000; frame < 4000; frame += 97) {
            Picture picture = scene.render(frame);
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x)
                    ASSERT_GT(alpha(picture.at(x, y)), 0.9) << frame << ": " << x << ", " << y;
            }
        }
    }
}

TEST(Picture, RedHasTheCodeValuesOfBt709) {
    const Yuv420 planes = filled({3, 3}, 0xff0000).yuv420();
    EXPECT_EQ(planes.y.samples, std::vector<uint8_t>(9, 63));
    EXPECT_EQ(planes.u.samples, std::vector<uint8_t>(4, 102));
    EXPECT_EQ(planes.v.samples, std::vector<uint8_t>(4, 240));
}

TEST(Picture, NoiseHasTheStandardDeviationAskedFor) {
    const Plane plane = filled(kSize, 0x808080).add_noise(3, 1).gray();
    double squares = 0;
    for (const uint8_t sample : plane.samples)
        squares += (sample - 128) * (sample - 128);
    EXPECT_NEAR(mean(plane), 128, 0.1);
    EXPECT_NEAR(std::sqrt(squares / static_cast<double>(kSize.area())), 3, 0.1);
}

TEST(Picture, GainScalesAndAFlashLightsTheMiddleMost) {
    EXPECT_EQ(mean(filled(kSize, 0xc8c8c8).gain(0.9).gray()), 180);
    const Plane lit = filled(kSize, 0x373737).flash(0.5).gray();
    EXPECT_EQ(lit.at(96, 54), 155);
    EXPECT_GT(lit.at(0, 0), 55);
    EXPECT_LT(lit.at(0, 0), 100);
}

} // namespace
} // namespace bw::media
