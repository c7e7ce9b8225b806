// OpenCL 1.2's functions, found at run time so that the library loads where there is no OpenCL.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace bw::opencl {

// clang-format off
#define BW_OPENCL_FUNCTIONS(X)                                                                     \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)                          \
    X(CreateContext) X(ReleaseContext) X(CreateBuffer) X(ReleaseMemObject)                         \
    X(CreateCommandQueue) X(ReleaseCommandQueue) X(Flush) X(Finish)                                \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) X(EnqueueFillBuffer)                              \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer)                                \
    X(EnqueueReadBufferRect) X(EnqueueWriteBufferRect)                                             \
    X(EnqueueMarkerWithWaitList) X(EnqueueBarrierWithWaitList)                                     \
    X(GetEventInfo) X(WaitForEvents) X(ReleaseEvent)                                               \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram)                          \
    X(GetProgramInfo) X(GetProgramBuildInfo) X(ReleaseProgram)                                     \
    X(CreateKernelsInProgram) X(SetKernelArg) X(EnqueueNDRangeKernel) X(ReleaseKernel)
// clang-format on

struct Functions {
#define BW_DECLARE(name) decltype(&cl##name) name; // NOLINT(bugprone-macro-parentheses)
    BW_OPENCL_FUNCTIONS(BW_DECLARE)
#undef BW_DECLARE
};

// Throws BW_ERROR_UNAVAILABLE if there is no loader.
const Functions &cl();

// `action` completes "OpenCL failed to".
void check(cl_int status, const char *action);

struct Release {
    void operator()(cl_context context) const { cl().ReleaseContext(context); }
    void operator()(cl_command_queue queue) const { cl().ReleaseCommandQueue(queue); }
    void operator()(cl_mem buffer) const { cl().ReleaseMemObject(buffer); }
    void operator()(cl_event event) const { cl().ReleaseEvent(event); }
    void operator()(cl_program program) const { cl().ReleaseProgram(program); }
    void operator()(cl_kernel kernel) const { cl().ReleaseKernel(kernel); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Calls a function whose last parameter is its status, and owns what it makes.
template <class Function, class... Arguments>
auto create(const char *action, Function function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto handle = function(arguments..., &status);
    check(status, action);
    return Owned<decltype(function(arguments..., &status))>(handle);
}

// Asks one of the clGet*Info functions, whose leading arguments are `what`.
template <class T, class Function, class... What>
T query(Function function, What... what) {
    constexpr const char *kAction = "answer a query";
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
        std::size_t bytes = 0;
        check(function(what..., 0, nullptr, &bytes), kAction);
        value.resize(bytes);
        check(function(what..., bytes, value.data(), nullptr), kAction);
        value.erase(value.find_last_not_of(std::string(" \n\0", 3)) + 1);
    } else {
        check(function(what..., sizeof value, &value, nullptr), kAction);
    }
    return value;
}

} // namespace bw::opencl
