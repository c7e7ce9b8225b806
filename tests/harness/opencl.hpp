// Which tests run on OpenCL. Its device is the first that there is: a GPU, or else such as PoCL.
#pragma once

#include "tests/harness/targets.hpp"

namespace bw::test {

// As require_gpu(), for any OpenCL device and BLOCKWARP_REQUIRE_OPENCL=1.
void require_opencl();

// JPEG has no OpenCL kernels.
std::vector<Target> fast_jpeg_targets();
std::vector<Target> all_jpeg_targets();

} // namespace bw::test
