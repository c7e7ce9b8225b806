// The OpenCL back end: the passes that CUDA runs, in strips that suit the device.
#include "opencl/launch.hpp"
#include "painterly/backends.hpp"
#include "painterly/strips.hpp"

#include <fmt/core.h>

namespace bw::paint::opencl {

extern const char *const kBinSource;
extern const char *const kSlideSource;

using namespace bw::opencl;

namespace {

// OpenCL does not tell what a compute unit holds, so these are guesses. Too high a guess costs
// little: strips are then shorter than they might be, and wait their turn.
constexpr int kGroupsEach = 32;
constexpr int kFullGroupsEach = 4;  // Of those that take all the local memory that one may.
constexpr int kSureGroupSize = 256; // Beyond this, a kernel's registers may set the limit.

constexpr int kStepsAnAccess = 8; // To a histogram.
constexpr int kStepsToStore = 256;

void slide(KernelQueue &kernels, Packing packing, SlidePass pass) {
    const Brush brush = pass.brush;
    const Limits &limits = kernels.limits();
    const Gpu gpu{limits.compute_units, kGroupsEach, kFullGroupsEach * limits.scratch_bytes};
    Strips strips = choose_strips(gpu, packing, pass);
    const int largest_crew = std::min(limits.group_size, kSureGroupSize) / packing.columns;
    strips.crew = limits.is_gpu ? std::min(strips.crew, largest_crew) : 1;
    Grid grid = cut_strips(gpu, packing, strips, pass);

    // A small GPU's strips are as tall as the picture, which may take a lane too long. The rows
    // that a strip counts before it paints take as long as `radius` more.
    const int accesses = 2 * (2 * brush.radius + 1) * packing.words + 2 * brush.levels;
    const int64_t row_steps = kStepsToStore + kStepsAnAccess * accesses / strips.crew;
    pass.strip_rows = static_cast<int>(
        std::clamp<int64_t>(limits.item_steps / row_steps - brush.radius, 1, pass.strip_rows));
    grid.rows = divide_up(pass.binned.height, pass.strip_rows);

    kernels.launch(
        {kSlideSource,
         define("BW_PACKING", fmt::format("{}, {}, {}, {}, {}", packing.deep, packing.colours,
                                          packing.words, packing.columns, packing.weighted)) +
             define("BW_ALONE", strips.crew == 1) + define("BW_IS_GPU", limits.is_gpu),
         grid,
         {packing.columns, strips.crew},
         scratch_bytes(packing, brush, strips.crew),
         row_steps * (pass.strip_rows + brush.radius)},
        pass);
}

} // namespace

void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush) {
    KernelQueue &kernels = kernel_queue(queue);
    kernels.launch_teams(kBinSource, {"BinPass", "bin_pixels", kMaxTeamSize, sizeof(NoScratch)},
                         bin);
    const SlidePass pass{bin.binned, target, brush};
    for (const std::size_t place :
         choose_packings(pass, kernels.limits().scratch_bytes - kReservedScratchBytes))
        slide(kernels, kPackings[place], pass);
}

} // namespace bw::paint::opencl
