// SPDX-License-Identifier: GPL-2.0-or-later
// Gives x265's lookahead its vectors and costs. They are queued as each picture comes in, so they
// are there before it asks. What it decides from them stays its own.
#pragma once

#include "gpu_me.h"
#include "gpu_me_engine.h"

#include <map>
#include <memory>
#include <mutex>

namespace X265_NS {

class GpuMeLookahead {
public:
    GpuMeLookahead(GpuMeEngine &engine, const x265_param &param);

    // On the API's thread.
    void receive(const Frame &frame);
    void forget_before(const Frame &frame);

    // For a P picture, `later` is `current`.
    bool estimate(const Lowres &earlier, Lowres &current, const Lowres &later);

private:
    using Costs = std::shared_ptr<blockwarp::Costs>;

    Costs finished_costs(const Lowres &picture);

    GpuMeEngine &engine_;
    int reach_;
    bool has_small_quantisation_groups_;
    blockwarp::Lookahead lookahead_;
    std::mutex mutex_;
    std::map<int, Costs> costs_; // By POC.
};

} // namespace X265_NS
