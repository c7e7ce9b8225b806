// SPDX-License-Identifier: GPL-2.0-or-later
// Keeps x265's pictures on the device, and turns each slice into a request for hints.
#pragma once

#include "gpu_me.h"
#include "gpu_me_engine.h"

#include <map>
#include <mutex>

namespace X265_NS {

class Slice;

class GpuMeHints {
public:
    explicit GpuMeHints(GpuMeEngine &engine) : engine_(engine) {}

    // Once the picture is as it will be coded.
    void upload(const Frame &frame);
    // On the API's thread.
    void forget_unused();

    void request(const Frame &frame, FrameHints &hints);
    void await(const Frame &frame, FrameHints &hints);

    [[nodiscard]] int requested() const { return requested_; }
    [[nodiscard]] int delivered() const { return delivered_; }

private:
    const bw_picture *picture_of(const Frame &frame);
    bw_hint_reference reference_of(const Slice &slice, int list, int ref_idx);

    GpuMeEngine &engine_;
    std::mutex mutex_;
    std::map<const Frame *, blockwarp::Picture> pictures_;
    std::atomic<int> requested_ = 0, delivered_ = 0;
};

} // namespace X265_NS
