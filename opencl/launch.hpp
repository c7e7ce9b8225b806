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
#include "runtime/device.hpp"
#include "runtime/team.h"

#include <algorithm>
#include <span>
#include <string>

namespace bw::opencl {

// A device with less is not usable.
constexpr int kLeastGroupSize = kMaxTeamSize;
constexpr int kLeastScratchBytes = 24 << 10;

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

// Enough for a lane of any pass that does not search among many vectors.
constexpr int kOrdinarySteps = 1 << 14;

// One row of a pass list.
struct ListedPass {
    const char *type, *body;
    int team_size, scratch_bytes;
    int64_t steps = kOrdinarySteps; // Of a lane.
};

template <class Value>
std::string define(const char *name, const Value &value) {
    if constexpr (std::is_convertible_v<Value, int>)
        return define(name, std::to_string(static_cast<int>(value)));
    else
        return std::string("#define ") + name + ' ' + value + '\n';
}

// A team for each of `items`, for a `source` that ends with team_kernel.cl.
inline Launch team_launch(const char *source, const ListedPass &listed, int items) {
    return {.source = source,
            .definitions = define("BW_PASS", listed.type) + define("BW_BODY", listed.body) +
                           define("BW_TEAM_SIZE", listed.team_size),
            .groups = {items, 1},
            .group_size = {listed.team_size, 1},
            .scratch_bytes = 8 * listed.team_size + round_up(listed.scratch_bytes, 8),
            .steps = listed.steps};
}

class KernelQueue : public Queue {
public:
    [[nodiscard]] virtual const Limits &limits() const = 0;

    // The kernel may read only the first `bytes` of the pass. They take 4 more for each pointer,
    // and OpenCL promises room for 1,024.
    template <class Pass>
    void launch(const Launch &what, const Pass &pass, std::size_t bytes = sizeof(Pass)) {
        static const auto is_pointer = find_pointers<Pass>();
        launch_words(what, {&pass, sizeof pass, std::span(is_pointer).first(bytes / kWordBytes)});
    }

    // Runs the items of a pass's grid. A CPU runs one lane far faster than a team with barriers.
    template <class Pass>
    void launch_teams(const char *source, ListedPass listed, const Pass &pass,
                      std::size_t bytes = sizeof(Pass)) {
        if (!limits().is_gpu)
            listed.team_size = 1;
        launch(team_launch(source, listed, pass.grid.columns * pass.grid.rows), pass, bytes);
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

} // namespace bw::opencl
