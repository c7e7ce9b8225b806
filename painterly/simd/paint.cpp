// TilesPass, compiled for each instruction set and spread over threads.
#include "painterly/passes/on_host.hpp"
#include "runtime/host.hpp"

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

#include "painterly/simd/tile-inl.hpp"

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

void paint_picture(const ThreadPool &threads, const TilesPass &pass) {
    const bool deep = pass.binned.deep;
    const auto paint = pass.binned.weights
                           ? (deep ? paint_tiles<true, true> : paint_tiles<false, true>)
                           : (deep ? paint_tiles<true, false> : paint_tiles<false, false>);
    paint(threads, pass.binned, pass.target, pass.brush);
}

} // namespace
} // namespace bw::paint::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::paint::simd {

HWY_EXPORT(paint_picture);

static void paint(const ThreadPool &threads, const TilesPass &pass) {
    HWY_DYNAMIC_DISPATCH(paint_picture)(threads, pass);
}

} // namespace bw::paint::simd

void bw::paint::launch(On<Backend::cpu> /*backend*/, Queue &queue, const TilesPass &pass,
                       const LaunchShape & /*shape*/) {
    simd::paint(threads_of(queue), pass);
}
#endif
