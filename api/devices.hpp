// Finds and opens devices: the one place that knows every back end.
#pragma once

#include "api/opencl_trial.hpp"
#include "api/tenancy.hpp"
#include "base/home_process.hpp"
#include "base/interrupt.hpp"
#include "base/log.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/device_options.hpp"

#include <mutex>

struct bw_device {
    std::shared_ptr<bw::BufferPool> pool;
    bw::HomeProcess home;
};

namespace bw::api {

// Which GPUs an engine has kernels for.
enum class Gpus { cuda, cuda_and_opencl };

// Logs what it chose. A back end that was asked for by name and is not there is an error. An
// OpenCL device must first pass the `trial`, if there is one.
bw_device open_device(const DeviceOptions &options, void *cuda_context, const Log &log,
                      Gpus gpus = Gpus::cuda_and_opencl, Interrupt interrupt = {},
                      const Trial &trial = {});

// The base of a handle whose engine opens its device at once, and whose calls take turns.
struct EngineHandle {
    EngineHandle(const DeviceOptions &options, const bw_host &host, const Trial &trial)
        : log(host.log, host.log_opaque),
          device(open_device(options, host.cuda_context, log, Gpus::cuda_and_opencl,
                             {host.interrupted, host.interrupt_opaque}, trial)) {
        tenancy.pin_if_gpu(device.pool->device());
    }

    Log log;
    bw_device device;
    Tenancy tenancy;
    std::mutex turn;
};

// Whether opening that CUDA GPU takes no time: the process has started it, or there is none.
bool gpu_opens_at_once(int index);

} // namespace bw::api
