// Where input frames fall among the results of a filter that sets the rate. Result n is shown at
// n / rate seconds, whenever the stream began, so the parts of a cut clip join up.
#pragma once

#include "runtime/filter/frame.hpp"

namespace bw {

// Frame numbers stay within this, which leaves room to add to them.
constexpr int64_t kLastNumber = int64_t{1} << 60;

class ResultClock {
public:
    // A time, in 2^-32 of the time from one result to the next.
    using Position = __int128;

    explicit ResultClock(bw_rational rate) : rate_(rate) {}

    static Position of_result(int64_t number) { return Position{number} << kFractionBits; }
    // The first result that is not before `position`.
    static int64_t result_from(Position position);
    // Where result `number` lies from `start` to `end`: 0 up to kFullPhase.
    static int phase(int64_t number, Position start, Position end);

    // Both throw if the frame has no time base, or its time is out of range.
    [[nodiscard]] Position start_of(const Frame &frame) const { return at(frame, 0); }
    [[nodiscard]] Position end_of(const Frame &frame) const { return at(frame, frame.duration); }

    // The frame that result `number` falls on, in a clip that begins at time 0.
    [[nodiscard]] int64_t source_of(int64_t number, bw_rational source_rate) const;

private:
    static constexpr int kFractionBits = 32;

    [[nodiscard]] Position at(const Frame &frame, int64_t ticks_later) const;

    bw_rational rate_;
};

} // namespace bw
