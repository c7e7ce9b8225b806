// How an engine runs a kernel on an OpenCL queue. It needs none of OpenCL's headers.
//
// OpenCL 1.2 has no device pointers on the host, and none may stand in a kernel's argument. So a
// device's "pointers" are made-up addresses (memory.hpp). A launch takes them out of the pass,
// hands their buffers over one by one, and the kernel puts the pass together again:
//
//     __kernel void name(BW_PARAMETERS) { BW_UNPACK(Pass, pass); ... }
//
// A driver resets a GPU that drives a display if one kernel runs too long: Intel's after 640 ms. So
// a launch says how much work it is, and the queue cuts its work-groups into parts that are short
// enough. A kernel therefore asks BW_GROUP(axis) for its work-group, and never get_group_id().
#pragma once

#include "opencl/pointers.hpp"
#include "runtime/launch.hpp"

#include <algorithm>
#include <span>
#include <string>

namespace bw::opencl {

// A device with less is not usable.
constexpr int kLeastGroupSize = 32; // kMaxTeamSize
constexpr int kLeastScratchBytes = 24 << 10;
constexpr std::size_t kLeastArgumentBytes = 1024; // That any device takes.

struct Limits {
    bool is_gpu; // Or runs kernels in the form that suits one.
    int compute_units;
    int group_size, scratch_bytes; // The most that one work-group may have.
    // The most steps in one run of a kernel: of one work-item, and of all together. A step is about
    // one instruction.
    int64_t item_steps, total_steps;
};

struct Launch {
    const char *source;      // Embedded, with one kernel. It is built when it is first launched...
    std::string definitions; // ...for each set of these, which are lines of "#define".
    Grid groups, group_size;
    int scratch_bytes = 0; // Above 0, the kernel has a last parameter in local memory.
    int64_t steps = 0;     // Of a work-item, at most. Keep them within Limits::item_steps.
};

// The steps that a work-group takes from the device. A small one still occupies a whole warp.
inline int64_t group_steps(const Launch &launch) {
    return launch.steps * round_up(launch.group_size.columns * launch.group_size.rows, 32);
}

// The work-groups of one part: whole rows if a row fits. The parts are about equal.
inline Grid largest_part(const Limits &limits, const Launch &launch) {
    const auto [columns, rows] = launch.groups;
    const int64_t affordable = limits.total_steps / std::max<int64_t>(group_steps(launch), 1);
    const auto share = [](int whole, int64_t most) {
        return divide_up(whole, divide_up(whole, std::clamp<int64_t>(most, 1, whole)));
    };
    return {share(columns, affordable), share(rows, affordable / columns)};
}

template <class Value>
std::string define(const char *name, const Value &value) {
    if constexpr (std::is_convertible_v<Value, int>)
        return define(name, std::to_string(static_cast<int>(value)));
    else
        return std::string("#define ") + name + ' ' + value + '\n';
}

class KernelQueue : public Queue {
public:
    [[nodiscard]] virtual const Limits &limits() const = 0;

    // OpenCL does not tell what a compute unit holds, so those two are guesses. Too high a guess
    // costs little, since work-groups then wait their turn. A CPU is fastest with the fewest lanes.
    [[nodiscard]] GpuLimits gpu_limits() const final {
        constexpr int kSureGroupSize = 256; // Beyond this, a kernel's registers may set the limit.
        return {.multiprocessors = limits().compute_units,
                .blocks_each = 32,
                .scratch_each = 4 * limits().scratch_bytes,
                .block_lanes = limits().is_gpu ? std::min(limits().group_size, kSureGroupSize) : 1,
                .block_scratch = limits().scratch_bytes - kReservedScratchBytes,
                .lane_steps = limits().item_steps,
                .pass_bytes = kLeastArgumentBytes};
    }

    // The kernel may read only the first `bytes` of the pass; 0 is all of it. They take 4 more for
    // each pointer, and must fit in kLeastArgumentBytes.
    template <class Pass>
    void launch(const Launch &what, const Pass &pass, std::size_t bytes = 0) {
        static const auto is_pointer = find_pointers<Pass>();
        const std::size_t words = (bytes ? bytes : sizeof pass) / kWordBytes;
        launch_words(what, {&pass, sizeof pass, std::span(is_pointer).first(words)});
    }

    struct PassWords {
        const void *data;
        std::size_t whole_bytes;
        std::span<const bool> is_pointer; // For each word that is sent.
    };

private:
    virtual void launch_words(const Launch &what, const PassWords &pass) = 0;
};

inline KernelQueue &kernel_queue(Queue &queue) {
    return dynamic_cast<KernelQueue &>(queue);
}

// A pass, in a source that ends with pass_kernel.cl.
struct NamedPass {
    const char *source, *type, *body;
    int scratch_bytes;

    [[nodiscard]] std::string definitions(const Limits &limits) const {
        return define("BW_PASS_TYPE", type) + define("BW_BODY", body) +
               define("BW_IS_GPU", limits.is_gpu);
    }
};

inline Launch team_launch(const Limits &limits, const NamedPass &named, int lanes, int items,
                          int64_t steps) {
    return {.source = named.source,
            .definitions = named.definitions(limits) + define("BW_TEAM_SIZE", lanes),
            .groups = {items, 1},
            .group_size = {lanes, 1},
            .scratch_bytes = round_up(8 * lanes, 16) + round_up(named.scratch_bytes, 16),
            .steps = steps};
}

// A CPU runs one lane far faster than a team with barriers.
template <class Pass>
void launch_teams(Queue &queue, const NamedPass &named, int lanes, const Pass &pass,
                  const LaunchShape &shape) {
    const Limits &limits = kernel_queue(queue).limits();
    kernel_queue(queue).launch(team_launch(limits, named, limits.is_gpu ? lanes : 1,
                                           pass.grid.columns * pass.grid.rows, shape.steps),
                               pass, shape.pass_bytes);
}

template <class Pass>
void launch_blocks(Queue &queue, const NamedPass &named, int lanes, const Pass &pass,
                   const LaunchShape &shape) {
    const Limits &limits = kernel_queue(queue).limits();
    const int scratch_bytes = static_cast<int>(shape.scratch_bytes);
    kernel_queue(queue).launch(
        {.source = named.source,
         .definitions = named.definitions(limits) + define("BW_VARIANT", shape.variant),
         .groups = pass.grid,
         .group_size = {lanes, 1},
         .scratch_bytes = scratch_bytes ? scratch_bytes : named.scratch_bytes,
         .steps = shape.steps},
        pass, shape.pass_bytes);
}

} // namespace bw::opencl
