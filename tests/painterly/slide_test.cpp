// The GPU's pass, run on the host with a thread for each member of a crew.
#include "painterly/backends.hpp"
#include "painterly/passes/slide.h"
#include "painterly/plan.hpp"
#include "runtime/host.hpp"
#include "runtime/solo_team.hpp"
#include "tests/painterly/painting.hpp"

#include <atomic>
#include <barrier>
#include <thread>

namespace bw::test {
namespace {

using namespace bw::paint;

#define BW_PACKING(...) Packing{__VA_ARGS__},
constexpr std::array kPackings{BW_PAINT_PACKINGS(BW_PACKING)};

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

void expect_as_the_reference(Packing packing, Shape shape, Brush brush, int crew) {
    const auto pool = std::make_shared<BufferPool>(open_host_device(Backend::cpu, 1));
    Batch batch(pool, pool->device().make_queue());
    const TestPicture source(shape, texture(crew, shape.depth));
    const TestPicture actual = blank(shape);
    const TestPicture expected = blank(shape);
    const auto canvas = [](const TestPicture &picture) { return canvas_of(Image(picture.view())); };

    const BinPass bin = plan_binning(batch, canvas(source), canvas(actual), brush.levels);
    run_items(bin, 0, bin.grid.columns * bin.grid.rows);
    const SlidePass pass{bin.binned, canvas(actual), brush, 9};
    ASSERT_TRUE(can_hold(packing, &pass));
    run_strips(pass, packing, crew);

    reference::paint(canvas(source), canvas(expected), brush);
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
                                        {dice.roll(1, 7), dice.pick({2, 20, 256}), softness}, crew);
    }
}

// Turing gives a thread block 64 KB, the least of any GPU that is supported.
TEST(SlidePass, HasAPackingForTheLargestBrushOnAnyGpu) {
    for (const int depth : {8, 16}) {
        SlidePass pass{.binned = {.deep = depth > 8},
                       .target = {.colours = {{.depth = depth}}, .colour_count = 3},
                       .brush = {kMaxRadius, kMaxLevels, kFullSoftness}};
        EXPECT_TRUE(std::ranges::any_of(kPackings, [&](Packing packing) {
            return can_hold(packing, &pass) && scratch_bytes(packing, pass.brush, 2) <= 64 * 1024;
        }));
    }
}

} // namespace
} // namespace bw::test
