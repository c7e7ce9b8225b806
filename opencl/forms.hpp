// Makes the passes that follow it into launches of pass_kernel.cl. BW_OPENCL_SOURCE is the text of
// those same passes, and then of that kernel.
#pragma once

#include "opencl/launch.hpp"

#define BW_TEAM_FORM(Pass, body, lanes, Scratch)                                                   \
    void launch(On<Backend::opencl>, Queue &queue, const Pass &pass, const LaunchShape &shape) {   \
        bw::opencl::launch_teams(queue, {BW_OPENCL_SOURCE, #Pass, #body, sizeof(Scratch)}, lanes,  \
                                 pass, shape);                                                     \
    }

#define BW_BLOCK_FORM(Pass, body, Scratch, blocks)                                                 \
    void launch(On<Backend::opencl>, Queue &queue, const Pass &pass, const LaunchShape &shape) {   \
        bw::opencl::launch_blocks(queue, {BW_OPENCL_SOURCE, #Pass, #body, sizeof(Scratch)},        \
                                  (blocks).lanes_of(shape), pass, shape);                          \
    }
