// SPDX-License-Identifier: GPL-2.0-or-later
// The blockwarp engine that an encoder's hints, lookahead and filter share.
#pragma once

#include "common.h"

#include <blockwarp/blockwarp.hpp>

#include <atomic>
#include <functional>
#include <optional>

namespace X265_NS {

class PicYuv;

// A view of all its planes.
bw_image image_of(const PicYuv &picture);

class GpuMeEngine {
public:
    // Throws if the back end or device is not there.
    explicit GpuMeEngine(const x265_param &param);

    [[nodiscard]] blockwarp::MotionEstimator &estimator() { return *estimator_; }
    [[nodiscard]] const bw_device_info &device() const { return device_; }

    // Runs `work`, unless some has thrown before. Returns whether it ran to its end.
    bool attempt(const std::function<void()> &work);

    [[nodiscard]] bool has_failed() const { return has_failed_; }

    // The CPU time that x265's threads have spent in attempts, and in starting the engine.
    [[nodiscard]] double seconds() const { return static_cast<double>(nanoseconds_) / 1e9; }

private:
    int log_level_;
    std::optional<blockwarp::MotionEstimator> estimator_;
    bw_device_info device_{};
    std::atomic<bool> has_failed_ = false;
    std::atomic<int64_t> nanoseconds_ = 0;
};

} // namespace X265_NS
