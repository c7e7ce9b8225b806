// When a clip's frames are shown, for a filter that sets the rate.
//
// A clip's rate settles that. Where it has none, as in mpv, the frames' durations are added up as
// requests reach them, since no frame may be read while a filter is being created.
#pragma once

#include "vapoursynth/node.hpp"

#include <blockwarp/filter.h>

#include <mutex>
#include <vector>

namespace bw::vs {

class Timeline {
public:
    // The results have `rate` frames a second.
    Timeline(const VSVideoInfo &clip, bw_rational rate);

    // Where the clip has no rate this is unknown, and so is huge, as mpv's own clip is.
    [[nodiscard]] int result_count() const;

    // The frame that a result falls on; nothing while more durations have to be read.
    [[nodiscard]] std::optional<int> source_of(int result) const;
    // Whether the result's time lies within the frame's. That frame has been read.
    [[nodiscard]] bool falls_on(int64_t result, int frame) const;
    // Sets the times of a frame that has been read.
    void stamp(bw_frame &frame) const;

    // The frames to read next, on the way to `result`. Throws if the clip ends before that.
    [[nodiscard]] Range unread_towards(int result) const;
    void read(Range range, std::span<const Frame> frames);

private:
    // These count in `time_base_`. start_of() needs the lock.
    [[nodiscard]] int64_t time_of(int64_t result) const;
    [[nodiscard]] int64_t start_of(int64_t frame) const;
    [[nodiscard]] int64_t results_before(int64_t time) const;

    int frame_count_;
    bool has_rate_;
    bw_rational time_base_, rate_;
    mutable std::mutex mutex_;
    std::vector<int64_t> starts_{0}; // Of the frames that have been read, and of the next.
};

} // namespace bw::vs
