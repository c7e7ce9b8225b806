#include "painterly/strips.hpp"

#include <algorithm>

namespace bw::paint {
namespace {

// What a lane does to paint one pixel.
int64_t row_steps(Packing packing, Brush brush, int column_lanes) {
    constexpr int kStepsAnAccess = 8; // To a histogram.
    constexpr int kStepsToStore = 256;
    const int accesses = 2 * (2 * brush.radius + 1) * packing.words + 2 * brush.levels;
    return kStepsToStore + kStepsAnAccess * accesses / column_lanes;
}

} // namespace

int choose_packing(const SlidePass &pass, bool weighted, int most_bytes) {
    const auto suits = [&](Packing packing) {
        return (packing.weighted != 0) == weighted && can_hold(packing, &pass) &&
               scratch_bytes(packing, pass.brush, 2) <= most_bytes;
    };
    int index = 0;
    while (index < kPackings && !suits(packing_at(index)))
        ++index;
    return index;
}

// The constants were fitted on an H100, over radii, levels and pictures from 360p to 4K.
Strips choose_strips(const GpuLimits &gpu, Packing packing, const SlidePass &pass) {
    constexpr int kWarpsWanted = 32;  // On each multiprocessor, to hide one another's waits.
    constexpr int kAccessesEach = 64; // In a row, for a lane to be worth its synchronisation.
    const Brush brush = pass.brush;
    const int accesses =
        2 * (2 * brush.radius + 1) * packing.words + brush.levels * (brush.softness > 0 ? 2 : 1);
    const int most_lanes = clamp_int(accesses / kAccessesEach, 1, max_column_lanes(packing));

    // A strip first counts rows that it does not paint, so it should be no shorter than those,
    // unless the GPU would stand idle.
    const int unpainted = std::max(2 * row_radius(brush, &pass.target), 1);
    const int across = divide_up(pass.binned.width, packing.columns);
    const int rows_each = divide_up(across * pass.binned.height, gpu.multiprocessors);
    const int wanted = std::max(rows_each / unpainted, kWarpsWanted / most_lanes);
    const int room =
        gpu.scratch_each / (scratch_bytes(packing, brush, most_lanes) + kReservedScratchBytes);
    const int each = std::max(std::min({wanted, room, gpu.blocks_each}), 1);
    const int column_lanes =
        std::min({kWarpsWanted / each, most_lanes, gpu.block_lanes / packing.columns});
    return {each, std::max(column_lanes, 1)};
}

// One kernel is for an opaque picture. A weighted one follows if this picture may not be opaque.
void run_strips(Batch &batch, SlidePass pass) {
    const GpuLimits gpu = batch.queue().gpu_limits();
    const int radius = pass.brush.radius;
    for (const bool weighted : {false, true}) {
        if (weighted && !pass.binned.weights)
            return;
        const int index = choose_packing(pass, weighted, gpu.block_scratch);
        const Packing packing = packing_at(index);
        const auto [each, column_lanes] = choose_strips(gpu, packing, pass);
        const int across = divide_up(pass.binned.width, packing.columns);
        const int down = std::max(each * gpu.multiprocessors / across, 1);

        // A small GPU's strips are as tall as the picture, which may take a lane too long. The rows
        // that a strip counts before it paints take as long as `radius` more.
        const int64_t steps = row_steps(packing, pass.brush, column_lanes);
        pass.strip_rows = static_cast<int>(std::clamp<int64_t>(
            gpu.lane_steps / steps - radius, 1, divide_up(pass.binned.height, down)));
        pass.grid = {across, divide_up(pass.binned.height, pass.strip_rows)};
        run(batch, pass,
            {.steps = steps * (pass.strip_rows + radius),
             .variant = 2 * index + (column_lanes > 1 ? 1 : 0),
             .lanes = packing.columns * column_lanes,
             .scratch_bytes =
                 static_cast<std::size_t>(scratch_bytes(packing, pass.brush, column_lanes))});
    }
}

} // namespace bw::paint
