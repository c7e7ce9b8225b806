#include "api/devices.hpp"

#include "api/boundary.hpp"
#include "cuda/device.hpp"
#include "opencl/device.hpp"
#include "runtime/host.hpp"
#include "runtime/instruction_set.hpp"

#include <blockwarp/resources.h>

#include <unistd.h>

#include <algorithm>

namespace bw::api {
namespace {

[[noreturn]] [[maybe_unused]] void fail_without_cuda() {
    fail(BW_ERROR_UNAVAILABLE, "this blockwarp was built without the CUDA toolkit");
}

bool gpu_is_present() {
    if constexpr (BW_HAVE_CUDA)
        return cuda::gpu_is_present();
    else
        return false;
}

std::vector<DeviceInfo> list_gpus() {
    if constexpr (BW_HAVE_CUDA)
        return cuda::list_devices();
    else
        fail_without_cuda();
}

std::shared_ptr<Device> open_gpu([[maybe_unused]] void *context, [[maybe_unused]] int index) {
    if constexpr (BW_HAVE_CUDA)
        return cuda::open_device(context, index);
    else
        fail_without_cuda();
}

std::vector<DeviceInfo> list_opencl() {
    std::vector<DeviceInfo> devices = opencl::list_devices();
    std::ranges::transform(devices, devices.begin(), with_trial_result);
    return devices;
}

// Where no device is named, `auto` takes the first GPU that works.
std::shared_ptr<Device> open_opencl(const DeviceOptions &options, const Trial &trial,
                                    const Log &log) {
    const auto open = [&](int index) {
        std::shared_ptr<Device> device =
            opencl::open_device(index, options.backend ? opencl::Kind::any : opencl::Kind::gpu);
        if (trial.results)
            hold_trial(device, trial, log);
        return device;
    };
    const int gpus = options.backend || options.index != 0 ? 0 : opencl::count_gpus();
    if (gpus == 0)
        return open(options.index);
    for (int index = 0; index < gpus; ++index) {
        try {
            return open(index);
        } catch (const Error &error) {
            log.warning(fmt::format("passing over OpenCL's device {}: {}", index, error.what()));
        }
    }
    fail(BW_ERROR_UNAVAILABLE, "none of its GPUs can be used");
}

DeviceInfo describe(const Device &device) {
    DeviceInfo info = device.info();
    if (info.backend == Backend::cpu)
        info.detail = fmt::format("{}, {}", instruction_set_name(), info.detail);
    return info;
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    const auto add = [&](Backend backend, const auto &list) {
        try {
            std::ranges::copy(list(), std::back_inserter(devices));
        } catch (const Error &error) {
            devices.push_back({.backend = backend, .usable = false, .detail = error.what()});
        }
    };
    add(Backend::cuda, list_gpus);
    add(Backend::opencl, list_opencl);
    for (const Backend backend : {Backend::cpu, Backend::reference})
        devices.push_back(describe(*open_host_device(backend, 0)));
    return devices;
}

bw_device_info publish(const DeviceInfo &info) {
    bw_device_info out{.index = info.index,
                       .usable = info.usable,
                       .memory_bytes = info.memory_bytes,
                       .is_gpu = info.is_gpu};
    std::string_view(backend_name(info.backend)).copy(out.backend, sizeof out.backend - 1);
    info.name.copy(out.name, sizeof out.name - 1);
    info.detail.copy(out.detail, sizeof out.detail - 1);
    return out;
}

} // namespace

bool gpu_opens_at_once([[maybe_unused]] int index) {
    if constexpr (BW_HAVE_CUDA)
        return cuda::gpu_is_started(index) ||
               (access("/dev/nvidiactl", F_OK) != 0 && access("/dev/dxg", F_OK) != 0);
    else
        return true;
}

bw_device open_device(const DeviceOptions &options, void *cuda_context, const Log &log, Gpus gpus,
                      Interrupt interrupt, const Trial &trial) {
    std::shared_ptr<Device> device;
    std::string why_not_cuda;
    std::string passed_over;
    // Whoever names a GPU, in any way, wants that GPU; but a bare index may be OpenCL's.
    if (options.backend.value_or(Backend::cuda) == Backend::cuda) {
        try {
            device = open_gpu(cuda_context, options.index);
        } catch (const Error &error) {
            if (options.backend || cuda_context ||
                (options.index != 0 && (gpus == Gpus::cuda || gpu_is_present())))
                fail(error.status(), "CUDA cannot be used: {}", error.what());
            why_not_cuda = error.what();
            passed_over = "; not CUDA, because " + why_not_cuda;
        }
    }
    if (!device && gpus == Gpus::cuda_and_opencl &&
        options.backend.value_or(Backend::opencl) == Backend::opencl) {
        try {
            device = open_opencl(options, trial, log);
        } catch (const Error &error) {
            if (options.backend)
                fail(error.status(), "OpenCL cannot be used: {}", error.what());
            if (options.index != 0)
                fail(error.status(), "CUDA cannot be used: {}; nor can OpenCL: {}", why_not_cuda,
                     error.what());
            passed_over += fmt::format("; not OpenCL, because {}", error.what());
        }
    }
    if (!device) {
        if (!options.backend && gpus == Gpus::cuda)
            passed_over += "; JPEG has no OpenCL kernels";
        const Backend backend = options.backend.value_or(Backend::cpu);
        if (options.index != 0)
            fail(BW_ERROR_UNAVAILABLE, "device={}: backend={} has only device 0", options.index,
                 backend_name(backend));
        device = open_host_device(backend, options.threads, interrupt);
    }

    const DeviceInfo info = describe(*device);
    const std::string choice = fmt::format("backend={} on {} ({}){}", backend_name(info.backend),
                                           info.name, info.detail, passed_over);
    if (options.backend)
        log.debug(choice);
    else if (!why_not_cuda.empty() && gpu_is_present())
        log.warning(choice);
    else
        log.info(choice);
    return {std::make_shared<BufferPool>(std::move(device))};
}

} // namespace bw::api

using namespace bw::api;

int32_t bw_default_threads() {
    int threads = 1;
    guarded([&] { threads = bw::default_threads(); });
    return threads;
}

bw_status bw_device_query(size_t position, bw_device_info *info) {
    return guarded([&] {
        const std::vector<bw::DeviceInfo> devices = list_devices();
        if (position >= devices.size())
            return BW_END;
        write_struct(info, publish(devices[position]), "info");
        return BW_OK;
    });
}

bw_status bw_device_describe(const bw_device *device, bw_device_info *info) {
    return guarded([&] {
        write_struct(info, publish(describe(required(device, "device").pool->device())), "info");
    });
}
