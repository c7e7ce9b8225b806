// The handles of motion estimation.
#pragma once

#include "api/devices.hpp"
#include "report/stream.hpp"
#include "temporal/prefilter/prefilter.hpp"

#include <set>

struct bw_me : bw::api::EngineHandle {
    bw_me(const bw::report::Settings &settings, const bw_host &host);

    // As bw_me_expect_dump(). An empty name is no dump.
    void expect_dump(const std::string &path);
    // Holds an OpenCL device to the CPU's results, at the first use of what the trial covers.
    void try_once(const bw::api::Trial &trial);

    bw::me::Engine engine;
    bw::report::OverlayRenderer overlays;
    bw::report::Stream stream;
    std::shared_ptr<bw::temporal::Prefilter> prefilter;
    bool last_send_failed = false;
    std::mutex trying; // Requests for hints do not take turns.
    std::set<std::string> passed_trials;
};

struct bw_picture {
    std::shared_ptr<const bw::me::Picture> picture;
    std::shared_ptr<const bw::report::ColourCopy> colours;
    bw::HomeProcess home;
};
