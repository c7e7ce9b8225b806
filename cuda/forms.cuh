// Makes the passes that follow it into CUDA kernels. Each kernel is named after its body, which is
// what a profiler shows.
#pragma once

#include "cuda/architecture.hpp"
#include "cuda/launch.hpp"
#include "cuda/shared_memory.cuh"
#include "runtime/launch.hpp"
#include "runtime/team.h"

#include <array>
#include <utility>

namespace bw::cuda {

constexpr int kPassThreads = 128; // Of a block that holds several teams.

template <int kLanes, class Scratch, class Pass, class Body>
__device__ inline void run_team(const Pass &pass, Body body) {
    static_assert(kLanes <= kMaxTeamSize && kMaxTeamSize % kLanes == 0);
    constexpr int kTeams = kPassThreads / kLanes;
    __shared__ Scratch scratch[kTeams];

    const int team = static_cast<int>(threadIdx.x) / kLanes;
    const int item = static_cast<int>(blockIdx.x) * kTeams + team;
    const int y = item / pass.grid.columns;
    if (y < pass.grid.rows)
        body(&pass, Team{static_cast<int>(threadIdx.x) % kLanes, kLanes}, &scratch[team],
             item - y * pass.grid.columns, y);
}

// For `plans` passes on one grid.
template <class Parameter>
void launch_teams(Queue &queue, void (*kernel)(Parameter), Grid grid, int lanes, int plans,
                  const Parameter &parameter) {
    if (const int blocks = divide_up(grid.columns * grid.rows, kPassThreads / lanes); blocks > 0)
        launch_kernel(queue, kernel, {dim3(blocks, plans), dim3(kPassThreads)}, parameter);
}

// `kernel_of` takes a variant as an integral constant.
template <class Scratch, class Pass, class KernelOf, int... kVariants>
void launch_blocks(Queue &queue, const Pass &pass, const LaunchShape &shape, int lanes,
                   KernelOf kernel_of, std::integer_sequence<int, kVariants...> /*all*/) {
    static_assert(sizeof(Scratch) <= shared_bytes_of(kTuring));
    const std::array kernels{kernel_of(std::integral_constant<int, kVariants>())...};
    if (pass.grid.columns > 0 && pass.grid.rows > 0)
        launch_kernel(queue, kernels.at(shape.variant),
                      {dim3(pass.grid.columns, pass.grid.rows), dim3(lanes),
                       shape.scratch_bytes ? shape.scratch_bytes : sizeof(Scratch)},
                      pass);
}

} // namespace bw::cuda

#define BW_TEAM_FORM(Pass, body, lanes, Scratch)                                                   \
    static __global__ void __launch_bounds__(bw::cuda::kPassThreads)                               \
        body##_kernel(const __grid_constant__ Pass pass) {                                         \
        bw::cuda::run_team<lanes, Scratch>(pass, [](auto... arguments) { body(arguments...); });   \
    }                                                                                              \
    void launch(On<Backend::cuda>, Queue &queue, const Pass &pass, const LaunchShape &) {          \
        bw::cuda::launch_teams(queue, body##_kernel, pass.grid, lanes, 1, pass);                   \
    }

#define BW_TABLE_FORM(Pass, body, lanes, Scratch)                                                  \
    static __global__ void __launch_bounds__(bw::cuda::kPassThreads)                               \
        body##_table_kernel(const Pass *__restrict__ table) {                                      \
        bw::cuda::run_team<lanes, Scratch>(table[blockIdx.y],                                      \
                                           [](auto... arguments) { body(arguments...); });         \
    }                                                                                              \
    void launch_table(Queue &queue, Grid grid, const Pass *table, int count) {                     \
        bw::cuda::launch_teams(queue, body##_table_kernel, grid, lanes, count, table);             \
    }

#define BW_BLOCK_FORM(Pass, body, Scratch, blocks)                                                 \
    constexpr Blocks body##_blocks = blocks;                                                       \
    template <int kVariant>                                                                        \
    __global__ void __launch_bounds__(body##_blocks.lanes, body##_blocks.at_once)                  \
        body##_kernel(const __grid_constant__ Pass pass) {                                         \
        constexpr Blocks kBlocks = body##_blocks;                                                  \
        const Team team{static_cast<int>(threadIdx.x),                                             \
                        kBlocks.takes_fewer ? static_cast<int>(blockDim.x) : kBlocks.lanes};       \
        body(&pass, team, bw::cuda::shared_memory<Scratch>(), static_cast<int>(blockIdx.x),        \
             static_cast<int>(blockIdx.y), kVariant);                                              \
    }                                                                                              \
    void launch(On<Backend::cuda>, Queue &queue, const Pass &pass, const LaunchShape &shape) {     \
        bw::cuda::launch_blocks<Scratch>(                                                          \
            queue, pass, shape, body##_blocks.lanes_of(shape),                                     \
            [](auto variant) { return body##_kernel<decltype(variant)::value>; },                  \
            std::make_integer_sequence<int, body##_blocks.variants>());                            \
    }
