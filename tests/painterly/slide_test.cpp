// The GPU's pass, run on the host with a thread for each lane of a column.

// This file's copy of the pass has barriers and atomics, so the linker must not share it.
#define BW_INLINE static inline

#include "runtime/team.h"

#include <atomic>
#include <barrier>

// As objects, these hide the host's functions of the same names from the pass.
namespace bw::paint {
namespace {

thread_local std::barrier<> *column_barrier = nullptr;

// NOLINTBEGIN(readability-identifier-naming)
constexpr auto team_sync = [](Team /*team*/) { column_barrier->arrive_and_wait(); };
constexpr auto scratch_add = [](uint32_t *word, uint32_t value) {
    return std::atomic_ref(*word).fetch_add(value, std::memory_order_relaxed);
};
constexpr auto scratch_max = [](uint32_t *word, uint32_t value) {
    const std::atomic_ref shared(*word);
    for (uint32_t seen = shared; seen < value && !shared.compare_exchange_weak(seen, value);) {
    }
};
// NOLINTEND(readability-identifier-naming)

} // namespace
} // namespace bw::paint

#include "opencl/launch.hpp"
#include "painterly/passes/on_host.hpp"
#include "painterly/plan.hpp"
#include "painterly/settings.hpp"
#include "painterly/strips.hpp"
#include "runtime/host.hpp"
#include "tests/painterly/painting.hpp"

#include <thread>

namespace bw::test {
namespace {

using namespace bw::paint;

// Columns do not depend on one another, so here they take turns.
void run_on_threads(const SlidePass &pass, int packing_index, int lanes) {
    const Packing packing = packing_at(packing_index);
    std::vector<uint32_t> scratch(scratch_bytes(packing, pass.brush, lanes) / 4, 0xdeadbeef);
    std::barrier<> barrier(lanes);
    std::vector<std::jthread> threads;
    threads.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
        threads.emplace_back([&, lane] {
            column_barrier = &barrier;
            for (int strip = 0; strip * pass.strip_rows < pass.binned.height; ++strip)
                for (int x = 0; x < round_up(pass.binned.width, packing.columns); ++x)
                    slide_strip(
                        &pass,
                        {lane * packing.columns + x % packing.columns, lanes * packing.columns},
                        scratch.data(), x / packing.columns, strip,
                        2 * packing_index + (lanes > 1 ? 1 : 0));
        });
    }
}

void expect_as_the_reference(int packing_index, Shape shape, Brush brush, int lanes,
                             const Pattern &pattern) {
    const Packing packing = packing_at(packing_index);
    const auto pool = std::make_shared<BufferPool>(open_host_device(Backend::reference, 1));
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
    run(batch, bin);
    const SlidePass pass{{}, bin.binned, canvas(actual.view()), brush, shape.height * 2 / 3};
    ASSERT_TRUE(can_hold(packing, &pass));
    run_on_threads(pass, packing_index, lanes);

    run(batch, ReferencePass{canvas(source.view), canvas(expected.view()), brush});
    EXPECT_TRUE(same_bytes(actual, expected))
        << "packing " << packing_index << ", " << lanes << " lanes";
}

TEST(SlidePass, PaintsAsTheReferenceInEveryPacking) {
    Dice dice(1);
    for (int index = 0; index < kPackings; ++index) {
        const Packing packing = packing_at(index);
        const Shape shape{35, 13, packing.deep ? 16 : 8,
                          packing.colours == 1 ? BW_FORMAT_GRAY
                                               : dice.pick({BW_FORMAT_RGBA, BW_FORMAT_YUV420})};
        for (const int lanes : {1, 3})
            for (const int softness : {0, 100})
                expect_as_the_reference(index, shape,
                                        {dice.roll(1, 7), dice.pick({2, 20, 256}), softness}, lanes,
                                        texture(lanes, shape.depth));
    }
}

// Nearly all of the square is in the last bin, which the last lane has to note.
TEST(SlidePass, TheMostLanesAddUpWeightedBlends) {
    constexpr int kLast = kPackings - 1;
    expect_as_the_reference(kLast, {20, 20, 16, BW_FORMAT_RGBA}, {kMaxRadius, 16, kFullSoftness},
                            max_column_lanes(packing_at(kLast)),
                            [noise = speckle(1, 16, 16)](int x, int y, int i) {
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
        for (const bool weighted : {false, true})
            EXPECT_LT(
                choose_packing(pass, weighted, opencl::kLeastScratchBytes - kReservedScratchBytes),
                kPackings);
    }
}

// A T4 has 40 multiprocessors, each with 64 KB for up to 16 blocks.
TEST(SlidePass, TheDefaultBrushKeepsItsFastestKernelOnTuring) {
    const GpuLimits turing{40, 16, 64 << 10, 1024};
    const SlidePass pass{.binned = {.width = 1920, .height = 1080},
                         .target = {.colours = {{.depth = 8}}, .colour_count = 3},
                         .brush = read_brush({option_table(), ""})};
    const Packing packing = packing_at(choose_packing(pass, false, turing.scratch_each));
    const Strips strips = choose_strips(turing, packing, pass);
    EXPECT_EQ(packing.columns, 32);
    EXPECT_EQ(packing.words, 2);
    EXPECT_GE(strips.each * strips.column_lanes, 10);
    EXPECT_LE(strips.each * scratch_bytes(packing, pass.brush, strips.column_lanes),
              turing.scratch_each);
}

} // namespace
} // namespace bw::test
