// Queues a pass on the back end of a batch's device. runtime/pass.h says what a pass is.
#pragma once

#include "base/error.hpp"
#include "base/portable.h"
#include "runtime/lockstep.hpp"

#include <cstring>
#include <type_traits>

namespace bw {

template <Backend kBackend>
using On = std::integral_constant<Backend, kBackend>;

// Those that have a form of a pass. Where `cpu` has none, it runs the reference's.
struct Backends {
    bool cuda = false, opencl = false, cpu = false, reference = false;
};

constexpr Backends kEveryBackend{true, true, true, true};

// Enough for a lane of any pass that does not search among many vectors.
constexpr int kOrdinarySteps = 1 << 14;

// What a plan may say of one launch.
struct LaunchShape {
    // About the most instructions that a lane runs. OpenCL cuts long work into parts by it.
    int64_t steps = kOrdinarySteps;
    std::size_t pass_bytes = 0; // The body reads only so much of its struct; 0 is all of it.
    // For a BW_BLOCK_PASS:
    int variant = 0;
    int lanes = 0;                 // Needed if the pass `takes_fewer`.
    std::size_t scratch_bytes = 0; // 0 is the size of its Scratch.
};

// How a BW_BLOCK_PASS is compiled.
struct Blocks {
    int lanes;                // Of a block on a GPU...
    bool takes_fewer = false; // ...unless this lets a LaunchShape ask for fewer.
    int at_once = 1;          // On a multiprocessor, which bounds a lane's registers.
    int variants = 1;
    Backends backends = kEveryBackend;

    [[nodiscard]] constexpr int lanes_of(const LaunchShape &shape) const {
        return takes_fewer ? shape.lanes : lanes;
    }
};

// What Lockstep calls for a pass that it has held back.
template <class Pass>
void launch_held(Queue &queue, const void *passes, const void *table, int count) {
    Pass first;
    std::memcpy(&first, passes, sizeof first);
    if (table)
        launch_table(queue, first.grid, static_cast<const Pass *>(table), count);
    else
        launch(On<Backend::cuda>(), queue, first, {});
}

template <class Pass>
constexpr bool kRunsInLockstep =
    requires(Queue &queue, const Pass *table) { launch_table(queue, Grid(), table, 0); };

template <class Pass>
void run(const Batch &batch, const Pass &pass, const LaunchShape &shape = {}) {
    constexpr Backends kHas = backends_of(static_cast<const Pass *>(nullptr));
    const Backend backend = batch.device().backend();
    if (Lockstep *lockstep = batch.lockstep()) {
        if constexpr (kRunsInLockstep<Pass> && BW_HAVE_CUDA)
            return lockstep->hold(launch_held<Pass>, std::as_bytes(std::span(&pass, 1)));
        throw Error(BW_ERROR_INTERNAL, "a pass was queued in lockstep, and has no form for that");
    }
    if constexpr (kHas.cuda && BW_HAVE_CUDA)
        if (backend == Backend::cuda)
            return launch(On<Backend::cuda>(), batch.queue(), pass, shape);
    if constexpr (kHas.opencl)
        if (backend == Backend::opencl)
            return launch(On<Backend::opencl>(), batch.queue(), pass, shape);
    if constexpr (kHas.cpu)
        if (backend == Backend::cpu)
            return launch(On<Backend::cpu>(), batch.queue(), pass, shape);
    if constexpr (kHas.reference)
        if (batch.device().is_host())
            return launch(On<Backend::reference>(), batch.queue(), pass, shape);
    throw Error(BW_ERROR_INTERNAL, "a pass was queued on a back end that has no form of it");
}

} // namespace bw
