// The hand-held camera that the demo gives the stabiliser.
#include "media/scenes.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace bw::media {
namespace {

constexpr Size kShakenSize{192, 108};

TEST(Shake, AStillSceneStraysWithinItsBounds) {
    const Scene scene = pan(kShakenSize, {}).shaken(5);
    double farthest = 0;
    for (int frame = 1; frame < 30; ++frame)
        farthest = std::max(farthest, length(scene.flow(0, frame).at(96, 54)));
    EXPECT_GT(farthest, 2);
    EXPECT_LT(farthest, 15);
}

TEST(Shake, TheLandscapeStillFillsTheCorners) {
    const Scene scene = landscape(kShakenSize).shaken(10);
    for (int frame = 0; frame < 30; ++frame) {
        Picture picture = scene.render(frame);
        for (const int y : {0, kShakenSize.height - 1}) {
            for (const int x : {0, kShakenSize.width - 1})
                ASSERT_GT(alpha(picture.at(x, y)), 0.9) << frame << ": " << x << ", " << y;
        }
    }
}

} // namespace
} // namespace bw::media
