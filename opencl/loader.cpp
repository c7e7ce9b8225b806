#include "opencl/loader.hpp"

#include "base/fail.hpp"

#include <dlfcn.h>

namespace bw::opencl {
namespace {

constexpr const char *kLoader = "libOpenCL.so.1";

// The loader is never closed: drivers leave threads behind.
Functions load() {
    void *library = dlopen(kLoader, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail(BW_ERROR_UNAVAILABLE, "no OpenCL loader is installed ({} did not load)", kLoader);
    const auto find = [&](const char *name) {
        void *address = dlsym(library, name);
        if (!address)
            fail(BW_ERROR_UNAVAILABLE, "{} is older than OpenCL 1.2: it has no {}", kLoader, name);
        return address;
    };
#define BW_FIND(name) reinterpret_cast<decltype(&cl##name)>(find("cl" #name)),
    return {BW_OPENCL_FUNCTIONS(BW_FIND)};
#undef BW_FIND
}

} // namespace

const Functions &cl() {
    static Functions functions = load(); // Not const, so that a test can make one fail.
    return functions;
}

void check(cl_int status, const char *action) {
    switch (status) {
    case CL_SUCCESS:
        return;
    case CL_OUT_OF_HOST_MEMORY:
        fail(BW_ERROR_MEMORY, "OpenCL failed to {}: out of host memory", action);
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        fail(BW_ERROR_MEMORY,
             "OpenCL failed to {}: out of device memory; lower async_depth, or use backend=cpu",
             action);
    case CL_OUT_OF_RESOURCES:
        fail(BW_ERROR_DEVICE, "OpenCL failed to {}: the device is out of resources", action);
    case CL_DEVICE_NOT_AVAILABLE:
        fail(BW_ERROR_DEVICE, "OpenCL failed to {}: the device is not available", action);
    default:
        fail(BW_ERROR_DEVICE, "OpenCL failed to {}: error {} of CL/cl.h", action, status);
    }
}

} // namespace bw::opencl
