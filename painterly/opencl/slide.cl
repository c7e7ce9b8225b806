// SlidePass as an OpenCL kernel. The host defines the fields of BW_PACKING, and BW_ALONE for a
// crew of one, which as a constant removes all that is shared out.
#include "painterly/passes/slide.h"

BW_KERNEL void crew_sync(Member member) {
    if (!BW_ALONE)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// On a GPU an atomic is the faster even for a crew of one, since nothing waits for its result.
BW_KERNEL void scratch_add(__local uint32_t *word, uint32_t value) {
    if (BW_IS_GPU)
        atomic_add(word, value);
    else
        *word += value;
}

BW_KERNEL void scratch_max(__local uint32_t *word, uint32_t value) {
    atomic_max(word, value);
}

#include "painterly/passes/slide.inl"

__kernel void slide_strip_kernel(BW_PARAMETERS, __local uint32_t *scratch) {
    BW_UNPACK(SlidePass, pass);
    const Packing packing = {BW_PACKING};
    const Member member = {(int)get_local_id(0), BW_ALONE ? 0 : (int)get_local_id(1),
                           BW_ALONE ? 1 : (int)get_local_size(1)};
    slide_strip(pass, packing, member, scratch + member.column, BW_GROUP(0), BW_GROUP(1));
}
