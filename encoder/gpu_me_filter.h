// SPDX-License-Identifier: GPL-2.0-or-later
// gpu-me-filter: replaces each picture that others are predicted from by its filtered self.
//
// A picture is filtered on its frame thread, where its QP is known. Its neighbours are those that
// x265 had been given when it dispatched the picture, so timing cannot change the result.
#pragma once

#include "gpu_me.h"
#include "gpu_me_engine.h"

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace X265_NS {

class GpuMeFilter {
public:
    GpuMeFilter(GpuMeEngine &engine, const x265_param &param);

    // On the API's thread. dispatch() returns whether the picture is to be filtered.
    void receive(const Frame &frame);
    bool dispatch(const Frame &frame);

    // Blocks until the frame's references are as they will be coded.
    void await_references(const Frame &frame);

    // If the picture is to be filtered: filters it, and calls `then` before others may read it.
    void filter(Frame &frame, FrameHints &hints, const std::function<void()> &then);

    void print_summary() const;

private:
    using Source = std::shared_ptr<blockwarp::Source>;

    struct Window {
        std::vector<Source> sources;
        int current;
    };

    void write_filtered(Frame &frame, const Window &window);

    GpuMeEngine &engine_;
    float strength_;
    bool measures_quality_;
    int longest_spacing_;

    // For the API's thread alone. All go by POC.
    std::map<int, const Frame *> not_uploaded_;
    std::set<int> not_dispatched_;
    std::map<int, Source> sources_;

    std::mutex mutex_;
    std::condition_variable has_filtered_;
    std::map<const Frame *, Window> windows_; // Of the pictures that are still to be filtered.
    std::atomic<int> wanted_ = 0, filtered_ = 0;
};

} // namespace X265_NS
