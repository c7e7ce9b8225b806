// Dense flow follows the known motion of generated scenes, and knows where it does not.
#include "media/noise.hpp"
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

constexpr media::Size kDenseSize{480, 272};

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
    EXPECT_LT(Outcome(media::pan(kDenseSize, {1.35, -0.6})).means(true).error, 0.04);
}

TEST(DenseFlow, PixelsThatLeaveThePictureKeepItsMotionAndLoseConfidence) {
    const Outcome outcome(media::pan(kDenseSize, {30, -12}));
    EXPECT_LT(outcome.means(false).error, 0.25);
    EXPECT_GT(outcome.means(true).confidence, 0.5);
    EXPECT_LT(outcome.means(false).confidence, 0.05);
}

TEST(DenseFlow, CoveredPixelsLoseConfidence) {
    const Outcome outcome(media::moving_object(kDenseSize, {20, 0}));
    EXPECT_LT(outcome.means(true).error, 0.25);
    EXPECT_LT(outcome.means(false).confidence, outcome.means(true).confidence / 4);
}

// A ramp across one cell would put 1% of the pixels between the two motions.
TEST(DenseFlow, IsSharpAtAnObjectsEdge) {
    const Outcome outcome(media::moving_object(kDenseSize, {4, 0}));
    const auto between =
        std::ranges::count_if(outcome.flow.x, [](float x) { return x > 1 && x < 3; });
    EXPECT_LT(between, std::ssize(outcome.flow.x) / 200);
}

TEST(DenseFlow, HasNoConfidenceAcrossACutAndLittleOnAFlatPicture) {
    constexpr Shape kShape{kDenseSize.width, kDenseSize.height};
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
    EXPECT_THAT(error_of([&] { dense_flow("", picture, {{16, 17}, flat(0)}); }),
                HasSubstr("16x17"));
    const blockwarp::MotionEstimator engine;
    EXPECT_THAT(error_of([&] { engine.flow(picture.view(), picture.view(), nullptr); }),
                HasSubstr("flow->vectors"));
    EXPECT_THAT(error_of([&] { engine.flow({sizeof(bw_flow), 1}); }), HasSubstr("flow->current"));
    bw_image floats = picture.view();
    floats.bit_depth = BW_DEPTH_FLOAT;
    EXPECT_THAT(error_of([&] { std::ignore = engine.estimate(floats, floats); }),
                HasSubstr("bit_depth=32"));
}

// More pairs than one launch takes, among which pictures come back in any order.
TEST_P(DenseFlowOn, ManyPairsGiveWhatEachGivesAlone) {
    constexpr Shape kShape{40, 24};
    constexpr std::size_t kPairs = 131, kPictures = 5,
                          kPixels = std::size_t{kShape.width} * kShape.height;
    std::vector<TestPicture> pictures;
    pictures.reserve(kPictures);
    for (int time = 0; pictures.size() < kPictures; ++time)
        pictures.emplace_back(kShape, texture(1, 8, time, -time));
    std::vector<const bw_image *> images(kPairs + 1);
    for (std::size_t i = 0; i <= kPairs; ++i)
        images[i] = &pictures[i * i % kPictures].view();

    std::vector<float> vectors(2 * kPairs * kPixels), confidence(kPairs * kPixels);
    blockwarp::MotionEstimator(on_target(""))
        .flow({sizeof(bw_flow), kPairs, &images[1], images.data(), vectors.data(),
               confidence.data()});
    for (const std::size_t pair : {0, 1, 2, 64, 127, 128, 130}) {
        const DensePlanes alone =
            dense_flow("backend=reference", pictures[(pair + 1) * (pair + 1) % kPictures],
                       pictures[pair * pair % kPictures]);
        EXPECT_TRUE(std::ranges::equal(alone.x, std::span(&vectors[2 * pair * kPixels], kPixels)))
            << pair;
        EXPECT_TRUE(
            std::ranges::equal(alone.confidence, std::span(&confidence[pair * kPixels], kPixels)))
            << pair;
    }
}

TEST_P(DenseFlowOn, FloatsCountAsSixteenBitsAndAnotherScaleGivesNan) {
    constexpr Shape kShape{70, 40, 16};
    const std::array words{TestPicture(kShape, texture(1, 16, 2, 1)),
                           TestPicture(kShape, texture(1, 16))};
    std::array<std::vector<float>, 2> floats;
    std::array<bw_image, 2> views{};
    for (std::size_t n = 0; n < 2; ++n) {
        for (int i = 0; i < kShape.width * kShape.height; ++i)
            floats[n].push_back(
                static_cast<float>(words[n].at(i % kShape.width, i / kShape.width)) / 65535);
        views[n] = {.size = sizeof(bw_image),
                    .width = kShape.width,
                    .height = kShape.height,
                    .bit_depth = BW_DEPTH_FLOAT,
                    .planes = {floats[n].data()},
                    .strides = {kShape.width * sizeof(float)}};
    }
    const blockwarp::MotionEstimator engine(on_target(""));
    std::vector<float> vectors(2 * floats[0].size());
    engine.flow(views[0], views[1], vectors.data());
    EXPECT_TRUE(std::ranges::equal(dense_flow("backend=reference", words[0], words[1]).x,
                                   std::span(vectors).first(floats[0].size())));
    floats[1].back() = 200;
    engine.flow(views[0], views[1], vectors.data());
    EXPECT_THAT(vectors, Each(testing::IsNan()));
}

TEST_P(DenseFlowOn, AFieldHasItOnlyWhenAskedAndWithTheSameBlocks) {
    constexpr Shape kShape{300, 70};
    const TestPicture current(kShape, texture(1, 8, 5, -2)), reference(kShape, texture(1, 8));
    const blockwarp::Field field = estimate(on_target("dense=1"), current, reference);
    const DensePlanes expected = dense_flow("backend=reference", current, reference);
    const std::vector<float> flow = field.flow(3);
    for (std::size_t i = 0; i < flow.size() / 2; ++i) {
        const std::size_t pixel = i / 100 * 3 * kShape.width + i % 100 * 3;
        ASSERT_EQ(std::pair(flow[2 * i], flow[2 * i + 1]),
                  std::pair(expected.x[pixel], expected.y[pixel]))
            << i;
    }
    EXPECT_EQ(field->dense[1], nullptr);
    EXPECT_TRUE(same_field(field, estimate("backend=reference", current, reference)));
    for (const char *options : {"", "draw=flow", "dense=1:block=8", "dense=1:goal=coding"})
        EXPECT_EQ(estimate(on_target(options), current, reference)->dense[0], nullptr) << options;
}

// The pixels near the edges leave the picture, each with a longer vector than the last one seen.
TEST(DenseFlow, ContinuesAZoomBeyondThePicture) {
    std::vector<media::Layer> layers;
    media::Texture ground(kDenseSize, media::Texture::Outside::repeat);
    ground.shade([](Point p, media::Colour) {
        return media::shaded(media::rgb(0xffffff), 0.5 + 0.4 * media::fractal(0.03 * p, 1, 5, 0.9));
    });
    layers.push_back({std::move(ground), [](double frame) {
                          return media::Affine::place(centre(kDenseSize), centre(kDenseSize),
                                                      1 + 0.1 * frame);
                      }});
    // They lie up to 22 pixels beyond the last vector that is seen, which is 2.2 px shorter.
    EXPECT_LT(Outcome({kDenseSize, std::move(layers)}).means(false).error, 0.5);
}

} // namespace
} // namespace bw::test
