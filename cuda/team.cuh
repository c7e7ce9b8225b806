// Teams on CUDA, where each is an aligned run of lanes in one warp, and the kernel that runs a
// pass's items. runtime/solo_team.hpp says what the functions mean.
#pragma once

#include "cuda/launch.hpp"
#include "runtime/team.h"

namespace bw::cuda {

constexpr int kWarpSize = 32;
constexpr int kPassThreads = 128;

__device__ inline unsigned lanes_of(Team team) {
    return (~0U >> (kWarpSize - team.size)) << (threadIdx.x % kWarpSize - team.lane);
}

__device__ inline void team_sync(Team team) {
    __syncwarp(lanes_of(team));
}

__device__ inline uint64_t team_min(Team team, uint64_t value) {
    for (int distance = team.size / 2; distance > 0; distance /= 2)
        value = min_u64(value, __shfl_xor_sync(lanes_of(team), value, distance));
    return value;
}

__device__ inline uint64_t team_sum(Team team, uint64_t value) {
    for (int distance = team.size / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(lanes_of(team), value, distance);
    return value;
}

__device__ inline void team_add(uint64_t *counter, uint64_t value) {
    atomicAdd(reinterpret_cast<unsigned long long *>(counter), value);
}

__device__ inline void team_increment(uint32_t *counter) {
    atomicAdd(counter, 1U);
}

template <int kTeamSize, class Scratch, class Pass, class Body>
__device__ inline void run_item(const Pass &pass, Body body) {
    static_assert(kTeamSize <= kMaxTeamSize && kWarpSize % kTeamSize == 0);
    constexpr int kTeams = kPassThreads / kTeamSize;
    __shared__ Scratch scratch[kTeams];

    const int team = static_cast<int>(threadIdx.x) / kTeamSize;
    const int item = static_cast<int>(blockIdx.x) * kTeams + team;
    const int y = item / pass.grid.columns;
    if (y < pass.grid.rows)
        body(&pass, Team{static_cast<int>(threadIdx.x) % kTeamSize, kTeamSize}, &scratch[team],
             item - y * pass.grid.columns, y);
}

} // namespace bw::cuda

// Defines launch_pass(queue, pass) for one row of a pass list. Each kernel is named after its
// body, which is what a profiler shows.
#define BW_DEFINE_CUDA_LAUNCHER(Pass, body, team_size, Scratch)                                    \
    __global__ void __launch_bounds__(kPassThreads)                                                \
        body##_kernel(const __grid_constant__ Pass pass) {                                         \
        run_item<team_size, Scratch>(pass, [](auto... arguments) { body(arguments...); });         \
    }                                                                                              \
    void launch_pass(Queue &queue, const Pass &pass) {                                             \
        const int blocks =                                                                         \
            divide_up(pass.grid.columns * pass.grid.rows, kPassThreads / (team_size));             \
        bw::cuda::launch(queue, body##_kernel, {dim3(blocks), dim3(kPassThreads)}, pass);          \
    }
