// The choice of a packing, and of strips that fill a GPU, for the back ends that run SlidePass.
#pragma once

#include "painterly/passes/slide.h"

#include <algorithm>
#include <array>
#include <vector>

namespace bw::paint {

constexpr int kReservedScratchBytes = 1024; // By the driver, for each block.

struct Gpu {
    int multiprocessors, blocks_each, scratch_each; // Scratch is in bytes.
};

#define BW_PACKING_OF(...) Packing{__VA_ARGS__},
constexpr std::array kPackings{BW_PAINT_PACKINGS(BW_PACKING_OF)};
#undef BW_PACKING_OF

// The places in kPackings of the kernels to launch, given the most scratch memory that one block
// may have: one for an opaque picture, and a weighted one too if this picture may not be opaque.
inline std::vector<std::size_t> choose_packings(const SlidePass &pass, int most_bytes) {
    std::vector<std::size_t> places;
    for (int weighted = 0; weighted <= (pass.binned.weights ? 1 : 0); ++weighted) {
        const auto suits = [&](Packing packing) {
            return packing.weighted == weighted && can_hold(packing, &pass) &&
                   scratch_bytes(packing, pass.brush, 2) <= most_bytes;
        };
        places.push_back(std::ranges::find_if(kPackings, suits) - kPackings.begin());
    }
    return places;
}

struct Strips {
    int each; // For each multiprocessor.
    int crew;
};

// The constants were fitted on an H100, over radii, levels and pictures from 360p to 4K.
inline Strips choose_strips(const Gpu &gpu, Packing packing, const SlidePass &pass) {
    constexpr int kWarpsWanted = 32;  // On each multiprocessor, to hide one another's waits.
    constexpr int kAccessesEach = 64; // In a row, for a member to be worth its synchronisation.
    const Brush brush = pass.brush;
    const int accesses =
        2 * (2 * brush.radius + 1) * packing.words + brush.levels * (brush.softness > 0 ? 2 : 1);
    const int largest_crew = clamp_int(accesses / kAccessesEach, 1, max_crew(packing));

    // A strip first counts rows that it does not paint, so it should be no shorter than those,
    // unless the GPU would stand idle.
    const int unpainted = std::max(2 * row_radius(brush, &pass.target), 1);
    const int across = divide_up(pass.binned.width, packing.columns);
    const int rows_each = divide_up(across * pass.binned.height, gpu.multiprocessors);
    const int wanted = std::max(rows_each / unpainted, kWarpsWanted / largest_crew);
    const int room =
        gpu.scratch_each / (scratch_bytes(packing, brush, largest_crew) + kReservedScratchBytes);
    const int each = std::max(std::min({wanted, room, gpu.blocks_each}), 1);
    return {each, clamp_int(kWarpsWanted / each, 1, largest_crew)};
}

// Sets the pass's `strip_rows`, and returns how many strips that makes.
inline Grid cut_strips(const Gpu &gpu, Packing packing, Strips strips, SlidePass &pass) {
    const int across = divide_up(pass.binned.width, packing.columns);
    const int down = std::max(strips.each * gpu.multiprocessors / across, 1);
    pass.strip_rows = divide_up(pass.binned.height, down);
    return {across, divide_up(pass.binned.height, pass.strip_rows)};
}

} // namespace bw::paint
