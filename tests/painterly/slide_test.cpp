// The GPU's pass, run on the host with a thread for each member of a crew.
#include "opencl/launch.hpp"
#include "painterly/backends.hpp"
#include "painterly/plan.hpp"
#include "painterly/settings.hpp"
#include "painterly/strips.hpp"
#include "runtime/host.hpp"
#include "runtime/solo_team.hpp"
#include "tests/painterly/painting.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <barrier>
#include <thread>

namespace bw::test {
namespace {

using namespace bw::paint;

thread_local std::barrier<> *crew_barrier = nullptr;

void crew_sync(Member /*member*/) {
    crew_barrier->arrive_and_wait();
}

void scratch_add(uint32_t *word, uint32_t value) {
    std::atomic_ref(*word).fetch_add(value, std::memory_order_relaxed);
}

void scratch_max(uint32_t *word, uint32_t value) {
    const std::atomic_ref shared(*word);
    for (uint32_t seen = shared; seen < value && !shared.compare_exchange_weak(seen, value);) {
    }
}

#include "painterly/passes/bin.inl"
#include "painterly/passes/slide.inl"

BW_DEFINE_SOLO_RUNNER(BinPass, bin_pixels, 1, NoScratch)

// Columns do not depend on one another, so here they take turns.
void run_strips(const SlidePass &pass, Packing packing, int crew) {
    std::vector<uint32_t> scratch(scratch_bytes(packing, pass.brush, crew) / 4, 0xdeadbeef);
    std::barrier<> barrier(crew);
    std::vector<std::jthread> members;
    members.reserve(crew);
    for (int index = 0; index < crew; ++index) {
        members.emplace_back([&, index] {
            crew_barrier = &barrier;
            for (int strip = 0; strip * pass.strip_rows < pass.binned.height; ++strip)
                for (int x = 0; x < round_up(pass.binned.width, packing.columns); ++x)
                    slide_strip(&pass, packing, {x % packing.columns, index, crew},
                                &scratch[x % packing.columns], x / packing.columns, strip);
        });
    }
}

void expect_as_the_reference(Packing packing, Shape shape, Brush brush, int crew,
                             const Pattern &pattern) {
    const auto pool = std::make_shared<BufferPool>(open_host_device(Backend::cpu, 1));
    Batch batch(pool, pool->device().make_queue());
    const FramePicture source(shape, pattern,
                              packing.weighted ? BW_ALPHA_PREMULTIPLIED : BW_ALPHA_IGNORED);
    const TestPicture actual = blank(shape);
    const TestPicture expected = blank(shape);
    const auto canvas = [&](const bw_image &view) {
        Canvas whole = canvas_of(Image(view));
        whole.opacity = opacity_of(Image(source.view));
        return whole;
    };

    const BinPass bin =
        plan_binning(batch, canvas(source.view), canvas(actual.view()), brush.levels);
    run_items(bin, 0, bin.grid.columns * bin.grid.rows);
    const SlidePass pass{bin.binned, canvas(actual.view()), brush, shape.height * 2 / 3};
    ASSERT_TRUE(can_hold(packing, &pass));
    run_strips(pass, packing, crew);

    reference::paint(ThreadPool(1), canvas(source.view), canvas(expected.view()), brush);
    EXPECT_TRUE(same_bytes(actual, expected)) << packing.words << " words, a crew of " << crew;
}

TEST(SlidePass, PaintsAsTheReferenceInEveryPacking) {
    Dice dice(1);
    for (const Packing packing : kPackings) {
        const Shape shape{35, 13, packing.deep ? 16 : 8,
                          packing.colours == 1 ? BW_FORMAT_GRAY
                                               : dice.pick({BW_FORMAT_RGBA, BW_FORMAT_YUV420})};
        for (const int crew : {1, 3})
            for (const int softness : {0, 100})
                expect_as_the_reference(packing, shape,
                                        {dice.roll(1, 7), dice.pick({2, 20, 256}), softness}, crew,
                                        texture(crew, shape.depth));
    }
}

// Nearly all of the square is in the last bin, which the last member of the crew has to note.
TEST(SlidePass, TheLargestCrewAddsUpWeightedBlends) {
    const Packing packing = kPackings.back();
    expect_as_the_reference(packing, {20, 20, 16, BW_FORMAT_RGBA}, {kMaxRadius, 16, kFullSoftness},
                            max_crew(packing), [noise = speckle(1, 16, 16)](int x, int y, int i) {
                                return x > 3 || i == Image::kAlpha ? 65534 : noise(x, y, 0);
                            });
}

// OpenCL's devices have the least scratch memory.
TEST(SlidePass, HasPackingsForTheLargestBrushOnAnyGpu) {
    uint16_t weights = 0;
    for (const int depth : {8, 16}) {
        const SlidePass pass{.binned = {.deep = depth > 8, .weights = &weights},
                             .target = {.colours = {{.depth = depth}}, .colour_count = 3},
                             .brush = {kMaxRadius, kMaxLevels, kFullSoftness}};
        EXPECT_THAT(
            choose_packings(pass, bw::opencl::kLeastScratchBytes - kReservedScratchBytes),
            testing::ElementsAre(testing::Lt(kPackings.size()), testing::Lt(kPackings.size())));
    }
}

// A T4 has 40 multiprocessors, each with 64 KB for up to 16 blocks.
TEST(SlidePass, TheDefaultBrushKeepsItsFastestKernelOnTuring) {
    const Gpu turing{40, 16, 64 << 10};
    const SlidePass pass{.binned = {.width = 1920, .height = 1080},
                         .target = {.colours = {{.depth = 8}}, .colour_count = 3},
                         .brush = read_settings("").brush};
    const Packing packing = kPackings.at(choose_packings(pass, turing.scratch_each).at(0));
    const Strips strips = choose_strips(turing, packing, pass);
    EXPECT_EQ(packing.columns, 32);
    EXPECT_EQ(packing.words, 2);
    EXPECT_GE(strips.each * strips.crew, 10);
    EXPECT_LE(strips.each * scratch_bytes(packing, pass.brush, strips.crew), turing.scratch_each);
}

} // namespace
} // namespace bw::test
