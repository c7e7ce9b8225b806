// Dense flow follows the known motion of generated scenes, and knows where it does not.
#include "media/scenes.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace bw::test {
namespace {

using media::Point;
using testing::Each;
using testing::HasSubstr;

constexpr media::Size kSize{480, 272};

TestPicture picture_of(const media::Picture &picture) {
    const media::Plane gray = picture.gray();
    return {{gray.size.width, gray.size.height}, [&](int x, int y, int) { return gray.at(x, y); }};
}

// Means over the pixels that stay in view, or over the others.
struct Means {
    double error = 0, confidence = 0;
};

struct Outcome {
    explicit Outcome(const media::Scene &scene)
        : flow(dense_flow("", picture_of(scene.render(0)), picture_of(scene.render(1)))),
          truth(scene.flow(0, 1)) {}

    [[nodiscard]] double error(std::size_t pixel) const {
        return length(Point{flow.x[pixel], flow.y[pixel]} - truth.vectors[pixel]);
    }

    [[nodiscard]] Means means(bool visible) const {
        Means sums;
        double count = 0;
        for (std::size_t pixel = 0; pixel < truth.vectors.size(); ++pixel) {
            if ((truth.visible[pixel] != 0) == visible) {
                sums.error += error(pixel);
                sums.confidence += flow.confidence[pixel];
                ++count;
            }
        }
        return {sums.error / count, sums.confidence / count};
    }

    DensePlanes flow;
    media::Flow truth;
};

BW_TEST_ON(fast_targets, DenseFlowOn);

TEST_P(DenseFlowOn, AnySizeAndDepthIsTheReferences) {
    for (const Shape shape : {Shape{1, 1}, {5, 3, 10}, {131, 70}, {67, 133, 16, BW_FORMAT_RGB}}) {
        const Pattern ground = texture(1, shape.depth, 5, -2);
        const Pattern object = texture(2, shape.depth, -9, 3);
        const Pattern still_ground = texture(1, shape.depth);
        const Pattern still_object = texture(2, shape.depth);
        const TestPicture current(
            shape, [&](int x, int y, int i) { return (x > 40 ? object : ground)(x, y, i); });
        const TestPicture reference(shape, [&](int x, int y, int i) {
            return (x > 31 ? still_object : still_ground)(x, y, i);
        });
        EXPECT_TRUE(dense_flow(on_target(""), current, reference) ==
                    dense_flow("backend=reference", current, reference))
            << shape.width << "x" << shape.height;
    }
}

// Vectors in quarter pixels would be 0.14 px from this one.
TEST(DenseFlow, IsFinerThanAQuarterPixel) {
    EXPECT_LT(Outcome(media::pan(kSize, {1.35, -0.6})).means(true).error, 0.04);
}

TEST(DenseFlow, PixelsThatLeaveThePictureKeepItsMotionAndLoseConfidence) {
    const Outcome outcome(media::pan(kSize, {30, -12}));
    EXPECT_LT(outcome.means(false).error, 0.25);
    EXPECT_GT(outcome.means(true).confidence, 0.5);
    EXPECT_LT(outcome.means(false).confidence, 0.05);
}

TEST(DenseFlow, CoveredPixelsLoseConfidence) {
    const Outcome outcome(media::moving_object(kSize, {20, 0}));
    EXPECT_LT(outcome.means(true).error, 0.25);
    EXPECT_LT(outcome.means(false).confidence, outcome.means(true).confidence / 4);
}

// A ramp across one cell would put 1% of the pixels between the two motions.
TEST(DenseFlow, IsSharpAtAnObjectsEdge) {
    const Outcome outcome(media::moving_object(kSize, {4, 0}));
    const auto between =
        std::ranges::count_if(outcome.flow.x, [](float x) { return x > 1 && x < 3; });
    EXPECT_LT(between, std::ssize(outcome.flow.x) / 200);
}

TEST(DenseFlow, HasNoConfidenceAcrossACutAndLittleOnAFlatPicture) {
    constexpr Shape kShape{kSize.width, kSize.height};
    const TestPicture first(kShape, texture(1, 8));
    const TestPicture second(kShape, texture(2, 8));
    EXPECT_THAT(dense_flow("", first, second).confidence, Each(0));
    EXPECT_THAT(dense_flow("cut_threshold=1", first, second).confidence,
                testing::Contains(testing::Gt(0)));

    const DensePlanes blank = dense_flow("", {kShape, flat(90)}, {kShape, flat(90)});
    EXPECT_THAT(blank.x, Each(0));
    EXPECT_THAT(blank.confidence, Each(testing::Lt(0.02)));
}

TEST(DenseFlow, KeepsWithinTheRange) {
    constexpr Shape kShape{200, 120};
    const DensePlanes flow =
        dense_flow("range=3", {kShape, texture(1, 8, 5, -7)}, {kShape, texture(1, 8)});
    for (const auto &plane : {flow.x, flow.y})
        EXPECT_THAT(plane, Each(testing::FloatNear(0, 3)));
}

TEST(DenseFlow, NamesWhatItCannotWorkWith) {
    const TestPicture picture({16, 16}, flat(0));
    EXPECT_THAT(error_of([&] { dense_flow("goal=coding", picture, picture); }),
                HasSubstr("goal=motion"));
    EXPECT_THAT(error_of([&] { dense_flow("", picture, {{16, 17}, flat(0)}); }),
                HasSubstr("16x17"));
    const blockwarp::MotionEstimator engine;
    const blockwarp::Picture prepared = engine.prepare(picture.view());
    EXPECT_THAT(error_of([&] { engine.flow(prepared, prepared, nullptr); }),
                HasSubstr("flow->vectors"));
}

} // namespace
} // namespace bw::test
