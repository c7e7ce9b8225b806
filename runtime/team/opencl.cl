// The functions of runtime/team.h in OpenCL, where a team is a work-group, so that nothing depends
// on the width of a warp. The host defines BW_IS_GPU, and BW_TEAM_SIZE unless it is a whole block.
#pragma once

#ifndef BW_TEAM_SIZE
#define BW_TEAM_SIZE 0
#endif

BW_KERNEL void team_sync(Team team) {
    if (BW_TEAM_SIZE != 1 && team.size > 1)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// The device must offer them, and its compiler too under OpenCL C 1.2.
#if defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#elif !defined(cl_intel_subgroups)
#undef BW_HAVE_SUB_GROUPS
#endif

// The parts that meet in local memory are sub-groups, of whatever width, or else single lanes.
BW_KERNEL uint64_t team_reduce(Team team, uint64_t value, bool is_sum) {
    if (BW_TEAM_SIZE == 1 || team.size == 1)
        return value;
#ifdef BW_HAVE_SUB_GROUPS
    value = is_sum ? sub_group_reduce_add(value) : sub_group_reduce_min(value);
    const int parts = (int)get_num_sub_groups();
    if (get_sub_group_local_id() == 0)
        team.exchange[get_sub_group_id()] = value;
#else
    const int parts = BW_TEAM_SIZE;
    team.exchange[team.lane] = value;
#endif
    team_sync(team);
    value = team.exchange[0];
    for (int part = 1; part < parts; ++part)
        value = is_sum ? value + team.exchange[part] : min_u64(value, team.exchange[part]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

BW_KERNEL uint64_t team_min(Team team, uint64_t value) {
    return team_reduce(team, value, false);
}

BW_KERNEL uint64_t team_sum(Team team, uint64_t value) {
    return team_reduce(team, value, true);
}

BW_KERNEL uint32_t scratch_add(__local uint32_t *word, uint32_t value) {
    return atomic_add(word, value);
}

// 64-bit atomics are optional, so whoever makes the low half wrap carries into the high half.
BW_KERNEL void scratch_add64(__local uint64_t *counter, uint64_t value) {
    if (BW_TEAM_SIZE == 1) {
        *counter += value;
        return;
    }
    volatile __local uint32_t *halves = (volatile __local uint32_t *)counter;
    const uint32_t high = (uint32_t)((atomic_add(halves, (uint32_t)value) + value) >> 32);
    if (high)
        atomic_add(halves + 1, high);
}

BW_KERNEL void scratch_max(__local uint32_t *word, uint32_t value) {
    atomic_max(word, value);
}

BW_KERNEL __local uint32_t *in_register(__local uint32_t *scratch) {
    return scratch;
}
