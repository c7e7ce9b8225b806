// The published search kernel in OpenCL, as cuda.cu has it in CUDA.
#include "bench/peers/published.h"

__kernel void published_search(BW_PARAMETERS) {
    __local uint64_t leasts[kPublishedThreads];
    BW_UNPACK(PublishedPass, pass);
    const int thread = (int)get_local_id(0);
    leasts[thread] = least_published_key(pass, (int)get_group_id(0), (int)get_group_id(1), thread);
    for (int reach = kPublishedThreads / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (thread < reach)
            leasts[thread] = min_u64(leasts[thread], leasts[thread + reach]);
    }
    if (thread == 0)
        pass->keys[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = leasts[0];
}
