// The handles of motion estimation.
#pragma once

#include "api/devices.hpp"
#include "report/stream.hpp"

struct bw_me : bw::api::EngineHandle {
    bw_me(const bw::report::Settings &settings, const bw_host &host);

    // As bw_me_expect_dump(). An empty name is no dump.
    void expect_dump(const std::string &path);
    // Holds an OpenCL device to the CPU's dense flow, once.
    void try_dense_flow();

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
