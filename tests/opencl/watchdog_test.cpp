// Long work is cut into launches that no driver's watchdog minds, and gives the same bits.
#include "me_core/engine.hpp"
#include "painterly/plan.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/opencl.hpp"
#include "tests/opencl/recorder.hpp"

#include <fmt/core.h>

namespace bw::test {
namespace {

using opencl::Launch;
using opencl::Limits;

// Intel's UHD 600 has 12 units of 8 lanes at 650 MHz. NVIDIA's H100 has 132 of 64 or more.
constexpr Limits kSmallGpu{true, 12, 256, 64 << 10, 65'000'000 / 32, 65'000'000L * 8 * 12};
constexpr Limits kLargeGpu{true, 132, 1024, 48 << 10, 175'000'000 / 32, 175'000'000L * 64 * 132};

std::vector<Launch> launches_of(const Limits &limits, Shape shape,
                                const std::vector<std::string> &searches,
                                const std::vector<paint::Brush> &brushes) {
    std::vector<Launch> launches;
    const auto pool = Recorder::open_pool(
        limits, [&](const Launch &launch, const auto &) { launches.push_back(launch); });
    std::vector<uint16_t> samples(std::size_t{3} * shape.width * shape.height);
    const Image image({.size = sizeof(bw_image),
                       .width = shape.width,
                       .height = shape.height,
                       .format = BW_FORMAT_RGB,
                       .memory = BW_MEMORY_PINNED,
                       .bit_depth = shape.depth,
                       .planes = {samples.data()},
                       .strides = {std::ptrdiff_t{6} * shape.width}});
    for (const std::string &options : searches) {
        me::Engine engine(me::read_settings(options), pool);
        const auto picture = engine.prepare(image);
        Batch batch(pool, pool->device().make_queue());
        me::queue_search(batch, engine.settings(), {picture, {{picture, -1}}});
        engine.request_hints({picture, {{{{picture}}}}});
    }
    for (const paint::Brush brush : brushes) {
        Batch batch(pool, pool->device().make_queue());
        paint::queue_painting(batch, image, image, brush);
    }
    return launches;
}

TEST(OpenClParts, AreShortOnASmallGpuWithTheDearestOptions) {
    const Shape shape{3840, 2160, 16};
    int64_t all_steps = 0;
    for (const Launch &launch :
         launches_of(kSmallGpu, shape,
                     {"range=512", "goal=coding:range=512:metric=satd:block=64",
                      "search=full:goal=coding:range=512:metric=satd"},
                     {{64, 256, 128}, {64, 2}, {1, 256}})) {
        const Grid part = largest_part(kSmallGpu, launch);
        ASSERT_GT(launch.steps, 0) << launch.definitions;
        ASSERT_LE(launch.steps, kSmallGpu.item_steps) << launch.definitions;
        ASSERT_LE(group_steps(launch) * part.columns * part.rows, kSmallGpu.total_steps);
        all_steps += group_steps(launch) * launch.groups.columns * launch.groups.rows;
    }
    // The full search compares each pixel under 1025 x 1025 vectors, in several steps.
    EXPECT_GT(all_steps, int64_t{8} * 1025 * 1025 * shape.width * shape.height);
}

TEST(OpenClParts, AreWholePassesOnALargeGpuWithOrdinaryOptions) {
    for (const Launch &launch :
         launches_of(kLargeGpu, {1920, 1080}, {"", "goal=coding", "search=full"}, {{5, 20}})) {
        const Grid part = largest_part(kLargeGpu, launch);
        EXPECT_EQ(part.columns * part.rows, launch.groups.columns * launch.groups.rows)
            << launch.definitions;
    }
}

class OpenClWideSearch : public testing::Test {
protected:
    void SetUp() override { require_opencl(); }
};

// Its rounds take at least two launches on any device. Two levels make ties between launches.
TEST_F(OpenClWideSearch, KeepsTheBestMatchOfAllItsLaunches) {
    const Shape shape{60, 50};
    for (const auto &[current, reference] :
         {std::pair{speckle(1, 8, 2), speckle(2, 8, 2)}, {texture(1, 8, 9, -20), texture(1, 8)}}) {
        const auto on = [&](const std::string &backend) {
            return estimate("search=full:goal=coding:subpel=1:range=40:metric=ssd:rate_weight=0:"
                            "dump_pus=all:backend=" +
                                backend,
                            TestPicture(shape, current), TestPicture(shape, reference));
        };
        EXPECT_TRUE(same_field(on("opencl"), on("cpu")));
    }
}

} // namespace
} // namespace bw::test
