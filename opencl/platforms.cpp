#include "opencl/platforms.hpp"

#include "base/fail.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace bw::opencl {
namespace {

template <class T>
T property(cl_device_id device, cl_device_info which) {
    return query<T>(cl().GetDeviceInfo, device, which);
}

// A driver whose hardware is not there answers with an error, which is no reason to stop looking.
template <class Handle, class Function, class... What>
std::vector<Handle> enumerate(Function function, What... what) {
    cl_uint count = 0;
    if (function(what..., 0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<Handle> handles(count);
    check(function(what..., count, handles.data(), nullptr), "list its devices");
    return handles;
}

// Passes are copied to the device as they lie in the host's memory.
const char *shortcoming(cl_device_id device) {
    if (!property<cl_bool>(device, CL_DEVICE_AVAILABLE))
        return "it is not available";
    if (!property<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE))
        return "it has no compiler";
    if (property<std::string>(device, CL_DEVICE_OPENCL_C_VERSION) < "OpenCL C 1.2")
        return "OpenCL C 1.2 is needed";
    if (property<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) != 64 ||
        !property<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE))
        return "64-bit little-endian addresses are needed";
    if (property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < kLeastGroupSize ||
        property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) < kLeastScratchBytes)
        return "its work-groups or its local memory are too small";
    return nullptr;
}

std::string features_of(cl_device_id device) {
    const std::string extensions = property<std::string>(device, CL_DEVICE_EXTENSIONS) + ' ';
    const auto has = [&](const char *name) { return extensions.find(name) != std::string::npos; };
    std::string features;
    if (has("cl_nv_compiler_options "))
        features += "#define BW_HAVE_PTX\n";
    if (has("cl_amd_media_ops "))
        features += "#define BW_HAVE_AMD_MEDIA_OPS\n";
    if (has("cl_intel_subgroups ") || has("cl_khr_subgroups "))
        features += "#define BW_HAVE_SUB_GROUPS\n";
    return features;
}

// A kernel gets a tenth of a second at one step a cycle in each lane. The lanes are the fewest that
// the vendor's compute units have: Intel counts each 8-lane execution unit as one.
Limits limits_of(cl_device_id device, bool is_gpu) {
    constexpr cl_uint kAmd = 0x1002;
    constexpr cl_uint kNvidia = 0x10de;
    constexpr int kCyclesOfALoneStep = 32; // With no other work to hide its waits for memory.
    const auto vendor = property<cl_uint>(device, CL_DEVICE_VENDOR_ID);
    const int lanes = is_gpu && (vendor == kAmd || vendor == kNvidia) ? 64 : 8;
    const int units = static_cast<int>(property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
    const int64_t megahertz = // Some drivers report none.
        std::clamp<cl_uint>(property<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY), 300, 2000);
    const int64_t cycles = megahertz * 100'000;
    return {.is_gpu = is_gpu,
            .compute_units = units,
            .group_size =
                static_cast<int>(property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
            .scratch_bytes = static_cast<int>(
                std::min<cl_ulong>(property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE), 1 << 20)),
            .item_steps = cycles / kCyclesOfALoneStep,
            .total_steps = cycles * lanes * units};
}

// Mesa's software device ends a work-item's loops after 65,535 turns in all, and says nothing. A
// lane stays below that if it is one of a whole team, and if its launches are short.
Limits limits_of_llvmpipe(cl_device_id device) {
    constexpr int64_t kFewestStepsATurn = 6;
    Limits limits = limits_of(device, true);
    limits.item_steps = 65'000 * kFewestStepsATurn;
    return limits;
}

Hardware describe(cl_platform_id platform, cl_device_id device) {
    const auto of_platform = [&](cl_platform_info which) {
        return query<std::string>(cl().GetPlatformInfo, platform, which);
    };
    const bool is_gpu =
        (property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    const auto name = property<std::string>(device, CL_DEVICE_NAME);
    const auto driver = property<std::string>(device, CL_DRIVER_VERSION);
    std::string detail = fmt::format("{}, {} {}", is_gpu ? "GPU" : "not a GPU",
                                     of_platform(CL_PLATFORM_NAME), driver);
    const char *lack = shortcoming(device);
    if (lack)
        detail += fmt::format(", but {}", lack);
    return {.platform = platform,
            .device = device,
            .info = {.backend = Backend::opencl,
                     .usable = !lack,
                     .is_gpu = is_gpu,
                     .memory_bytes = property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                     .name = name,
                     .detail = detail},
            .limits = name.starts_with("llvmpipe") ? limits_of_llvmpipe(device)
                                                   : limits_of(device, is_gpu),
            .compiler = fmt::format("{}\n{}\n{}\n", of_platform(CL_PLATFORM_VERSION), name, driver),
            .features = features_of(device),
            .kernels_take_turns = of_platform(CL_PLATFORM_NAME) == "Portable Computing Language"};
}

// Khronos's loader splits this variable where it lies in the environment. A child process would
// then find only the first driver, so the text is put back.
std::vector<cl_platform_id> find_platforms() {
    char *drivers = std::getenv("OCL_ICD_FILENAMES");
    const std::string whole = drivers ? drivers : "";
    std::vector platforms = enumerate<cl_platform_id>(cl().GetPlatformIDs);
    std::ranges::copy(whole, drivers);
    return platforms;
}

// One device that does not answer must not hide the others.
Hardware describe_or_excuse(cl_platform_id platform, cl_device_id device) try {
    return describe(platform, device);
} catch (const Error &error) {
    return {.platform = platform,
            .device = device,
            .info = {.backend = Backend::opencl, .usable = false, .detail = error.what()}};
}

} // namespace

bool may_have_gpu() {
    constexpr std::array kDeviceFiles{"/dev/dri", "/dev/kfd",   "/dev/nvidiactl",
                                      "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"};
    return std::ranges::any_of(kDeviceFiles,
                               [](const char *file) { return access(file, F_OK) == 0; });
}

std::vector<Hardware> find_hardware() {
    // A forked child has none of the drivers' threads, and would wait for them for ever.
    static const pid_t first_user = getpid();
    if (getpid() != first_user)
        fail(BW_ERROR_UNAVAILABLE, "this process was forked from one that had started OpenCL");
    static std::mutex starting; // Not every driver can be started by two threads at once.
    const std::scoped_lock lock(starting);
    std::vector<Hardware> found;
    for (cl_platform_id platform : find_platforms())
        for (cl_device_id device :
             enumerate<cl_device_id>(cl().GetDeviceIDs, platform, CL_DEVICE_TYPE_ALL))
            found.push_back(describe_or_excuse(platform, device));
    if (found.empty())
        fail(BW_ERROR_UNAVAILABLE, "no OpenCL driver offers a device");
    std::ranges::stable_sort(found, {}, [](const Hardware &hardware) {
        return std::pair(!hardware.info.is_gpu, !hardware.info.usable);
    });
    for (int index = 0; Hardware &hardware : found)
        hardware.info.index = index++;
    return found;
}

} // namespace bw::opencl
