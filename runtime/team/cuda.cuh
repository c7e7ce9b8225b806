// The functions of runtime/team.h on CUDA, where a team is an aligned run of lanes in one warp, or
// a whole block.
#pragma once

#define BW_IS_GPU 1

namespace bw {

constexpr int kWarpSize = 32;

__device__ inline unsigned lanes_of(Team team) {
    return (~0U >> (kWarpSize - team.size)) << (threadIdx.x % kWarpSize - team.lane);
}

__device__ inline void team_sync(Team team) {
    if (team.size > kWarpSize)
        __syncthreads();
    else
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

__device__ inline uint32_t scratch_add(uint32_t *word, uint32_t value) {
    return atomicAdd(word, value);
}

__device__ inline void scratch_add64(uint64_t *word, uint64_t value) {
    atomicAdd(reinterpret_cast<unsigned long long *>(word), value);
}

__device__ inline void scratch_max(uint32_t *word, uint32_t value) {
    atomicMax(word, value);
}

// Otherwise the assembler derives the address anew, from slow special registers, at every use. A
// shuffle with itself hides where a value came from.
template <class T>
__device__ T *in_register(T *scratch) {
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(scratch));
    return static_cast<T *>(__cvta_shared_to_generic(__shfl_xor_sync(__activemask(), address, 0)));
}

} // namespace bw
