// Makes the passes that follow it into their forms for the CPU: the reference's, in plain C++, and
// the one that picks among those of simd.hpp.
#pragma once

#include "runtime/forms/items.hpp"
#include "runtime/host.hpp"

namespace bw {

template <class Tag, class Pass>
void share_items(Queue &queue, const Pass &pass, const LaunchShape &shape) {
    if (const int items = pass.grid.columns * pass.grid.rows; items > 0)
        threads_of(queue).for_ranges(
            items, [&](int first, int last) { run_items(Tag(), pass, shape, first, last); });
}

template <class Pass>
void launch_on_cpu(Queue &queue, const Pass &pass, const LaunchShape &shape) {
    using enum InstructionSet;
    if constexpr (backends_of(static_cast<const Pass *>(nullptr)).cpu) {
        const InstructionSet chosen = chosen_instruction_set();
        if constexpr (kIsX86) {
            if (chosen == avx512)
                return share_items<For<avx512>>(queue, pass, shape);
            if (chosen == avx2)
                return share_items<For<avx2>>(queue, pass, shape);
            if (chosen == sse4)
                return share_items<For<sse4>>(queue, pass, shape);
        }
        share_items<For<baseline>>(queue, pass, shape);
    }
}

} // namespace bw

#define BW_CPU_LAUNCH(Pass)                                                                        \
    void run_items(For<InstructionSet::avx512>, const Pass &, const LaunchShape &, int, int);      \
    void run_items(For<InstructionSet::avx2>, const Pass &, const LaunchShape &, int, int);        \
    void run_items(For<InstructionSet::sse4>, const Pass &, const LaunchShape &, int, int);        \
    void run_items(For<InstructionSet::baseline>, const Pass &, const LaunchShape &, int, int);    \
    void launch(On<Backend::cpu>, Queue &queue, const Pass &pass, const LaunchShape &shape) {      \
        launch_on_cpu(queue, pass, shape);                                                         \
    }

#define BW_TEAM_FORM(Pass, body, lanes, Scratch)                                                   \
    BW_CPU_LAUNCH(Pass)                                                                            \
    BW_TEAM_LOOP(On<Backend::reference>, Pass, body, Scratch)                                      \
    void launch(On<Backend::reference> tag, Queue &queue, const Pass &pass,                        \
                const LaunchShape &shape) {                                                        \
        share_items<decltype(tag)>(queue, pass, shape);                                            \
    }

// Its items take turns, even where it stands in for the back end `cpu`.
#define BW_BLOCK_FORM(Pass, body, Scratch, blocks)                                                 \
    BW_CPU_LAUNCH(Pass)                                                                            \
    BW_BLOCK_LOOP(On<Backend::reference>, Pass, body, Scratch, (blocks).backends.reference)        \
    void launch(On<Backend::reference> tag, Queue &, const Pass &pass, const LaunchShape &shape) { \
        if (const int items = pass.grid.columns * pass.grid.rows; items > 0)                       \
            run_items(tag, pass, shape, 0, items);                                                 \
    }
