// The CPU back end: both passes compiled for each instruction set, and spread over threads.
#include "base/parallel.hpp"
#include "painterly/backends.hpp"
#include "runtime/solo_team.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "painterly/simd/paint.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bw::paint::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "painterly/passes/bin.inl"
#include "painterly/simd/tile-inl.hpp"

BW_DEFINE_SOLO_RUNNER(BinPass, bin_pixels, 1, NoScratch)

// Narrow enough that the default's histograms stay in the first-level cache.
constexpr int kTileWidth = 256;
constexpr int kTileHeight = 128;

template <bool kDeep, bool kWeighted>
void paint_tiles(const ThreadPool &threads, BinnedPicture binned, const Canvas &target,
                 Brush brush) {
    const int across = divide_up(binned.width, kTileWidth);
    threads.for_ranges(across * divide_up(binned.height, kTileHeight), [&](int first, int last) {
        TilePainter<kDeep, kWeighted> painter(binned, target, brush);
        for (int tile = first; tile < last; ++tile) {
            threads.check_interrupt();
            const int left = tile % across * kTileWidth;
            const int top = tile / across * kTileHeight;
            painter.paint({left, top, std::min(left + kTileWidth, binned.width),
                           std::min(top + kTileHeight, binned.height)});
        }
    });
}

void run_passes(const ThreadPool &threads, const BinPass &bin, const Canvas &target, Brush brush) {
    threads.for_ranges(bin.grid.columns * bin.grid.rows,
                       [&](int first, int last) { run_items(bin, first, last); });
    const bool deep = bin.binned.deep;
    const auto paint = bin.binned.weights
                           ? (deep ? paint_tiles<true, true> : paint_tiles<false, true>)
                           : (deep ? paint_tiles<true, false> : paint_tiles<false, false>);
    paint(threads, bin.binned, target, brush);
}

} // namespace
} // namespace bw::paint::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::paint::simd {

HWY_EXPORT(run_passes);

void paint(const ThreadPool &threads, const BinPass &bin, const Canvas &target, Brush brush) {
    HWY_DYNAMIC_DISPATCH(run_passes)(threads, bin, target, brush);
}

} // namespace bw::paint::simd
#endif
