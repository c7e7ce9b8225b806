// The OpenCL back end: a kernel for every pass.
#pragma once

#include "me_core/backends.hpp"

namespace bw::me::opencl {

extern const char *const kPassesSource;
extern const char *const kExhaustiveSource;

void run(Queue &queue, const Pass &pass);

} // namespace bw::me::opencl
