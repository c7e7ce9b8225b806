// The handles of motion estimation.
#pragma once

#include "api/devices.hpp"
#include "api/tenancy.hpp"
#include "report/stream.hpp"

#include <mutex>

struct bw_me {
    bw_me(const bw::report::Settings &settings, const bw_host &host)
        : log(host.log, host.log_opaque),
          device(bw::api::open_device(settings.search.device, host.cuda_context, log,
                                      bw::api::Gpus::cuda_and_opencl, bw::interrupt_of(host),
                                      bw::api::motion_trial(settings.search))),
          engine(settings.search, device.pool),
          overlays(settings, device.pool),
          stream(engine, overlays, settings.dump, log) {
        tenancy.pin_if_gpu(device.pool->device());
    }

    bw::Log log;
    bw_device device;
    bw::me::Engine engine;
    bw::report::OverlayRenderer overlays;
    bw::report::Stream stream;
    bool last_send_failed = false;
    bw::api::Tenancy tenancy;
    std::mutex turn;
};

struct bw_picture {
    std::shared_ptr<const bw::me::Picture> picture;
    std::shared_ptr<const bw::report::ColourCopy> colours;
    bw::HomeProcess home;
};
