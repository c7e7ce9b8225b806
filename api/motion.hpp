// The handles of motion estimation.
#pragma once

#include "api/devices.hpp"
#include "report/stream.hpp"

struct bw_me : bw::api::EngineHandle {
    bw_me(const bw::report::Settings &settings, const bw_host &host)
        : EngineHandle(settings.search.device, host, bw::api::motion_trial(settings.search)),
          engine(settings.search, device.pool),
          overlays(settings, device.pool),
          stream(engine, overlays, settings.dump, log) {}

    bw::me::Engine engine;
    bw::report::OverlayRenderer overlays;
    bw::report::Stream stream;
    bool last_send_failed = false;
    bool has_passed_flow_trial = false;
};

struct bw_picture {
    std::shared_ptr<const bw::me::Picture> picture;
    std::shared_ptr<const bw::report::ColourCopy> colours;
    bw::HomeProcess home;
};
