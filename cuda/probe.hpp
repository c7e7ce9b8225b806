// Tells which GPUs this build has kernels for.
#pragma once

#include <string>

namespace bw::cuda {

bool has_code_for(int major, int minor);

// Such as "8.6, 9.0".
std::string compiled_capabilities();

} // namespace bw::cuda
