// The kernel for the pass that the host names. It is called after its body, which is what a
// profiler shows.

#define BW_JOIN(first, second) first##second
#define BW_KERNEL_NAME(body) BW_JOIN(body, _kernel)

// `memory` is a parameter because PoCL loses track of a kernel's own local variables in functions
// that it does not inline. Its type gives the 16-byte alignment that a scratch may need.
#ifdef BW_VARIANT

__kernel void BW_KERNEL_NAME(BW_BODY)(BW_PARAMETERS, __local ulong2 *memory) {
    BW_UNPACK(BW_PASS_TYPE, pass);
    const Team team = {(int)get_local_id(0), (int)get_local_size(0), 0};
    BW_BODY(pass, team, (__local void *)memory, BW_GROUP(0), BW_GROUP(1), BW_VARIANT);
}

#else

// Here `memory` is a word for each lane, and then the scratch.
__kernel __attribute__((reqd_work_group_size(BW_TEAM_SIZE, 1, 1))) void
BW_KERNEL_NAME(BW_BODY)(BW_PARAMETERS, __local ulong2 *memory) {
    BW_UNPACK(BW_PASS_TYPE, pass);
    const Team team = {BW_TEAM_SIZE == 1 ? 0 : (int)get_local_id(0), BW_TEAM_SIZE,
                       (__local uint64_t *)memory};
    const int item = BW_GROUP(0);
    BW_BODY(pass, team, (__local void *)(memory + (BW_TEAM_SIZE + 1) / 2),
            item % pass->grid.columns, item / pass->grid.columns);
}

#endif
