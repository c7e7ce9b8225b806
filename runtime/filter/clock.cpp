#include "runtime/filter/clock.hpp"

#include "base/fail.hpp"
#include "runtime/filter/filter.hpp"

#include <algorithm>

namespace bw {
namespace {

using Wide = __int128;

constexpr int kLeastRoundedRate = 1000; // Ticks a second.

void check_positive(bw_rational value, const char *name) {
    if (value.num < 1 || value.den < 1)
        fail(BW_ERROR_ARGUMENT, "{}={}/{}: a filter that sets the rate needs one above 0", name,
             value.num, value.den);
}

bool is_countable(Wide number) {
    return number > -kLastNumber && number < kLastNumber;
}

} // namespace

int64_t ResultClock::result_from(Position position) {
    return static_cast<int64_t>(-(-position >> kFractionBits));
}

int ResultClock::phase(int64_t number, Position start, Position end) {
    const Wide span = end - start;
    const Wide nearest = ((of_result(number) - start) * kFullPhase + span / 2) / span;
    return std::min(static_cast<int>(nearest), kFullPhase - 1);
}

// Rounded up, so that a frame never seems to have begun at a result that precedes it.
ResultClock::Position ResultClock::at(const Frame &frame, int64_t ticks_later) const {
    check_positive(frame.time_base, "time_base");
    const Wide time = (Wide{frame.pts} + ticks_later) * frame.time_base.num * rate_.num;
    const Wide period = Wide{frame.time_base.den} * rate_.den;
    if (frame.duration < 0 || !is_countable(time / period))
        fail(BW_ERROR_ARGUMENT, "pts={} and duration={}: not a frame's time", frame.pts,
             frame.duration);
    // Matroska rounds times to milliseconds. A frame that only such rounding has taken off a result
    // stays on it. Coarser ticks are exact, since they count frames.
    const Wide tick = Wide{frame.time_base.num} * rate_.num;
    const Wide nearest = (time + (time < 0 ? -period : period) / 2) / period;
    const Wide miss = time - nearest * period;
    if (Wide{frame.time_base.num} * kLeastRoundedRate <= frame.time_base.den && 2 * tick < period &&
        2 * (miss < 0 ? -miss : miss) < tick)
        return nearest << kFractionBits;
    const Wide rest = time % period << kFractionBits;
    return (time / period << kFractionBits) + rest / period + (rest % period > 0);
}

int64_t ResultClock::source_of(int64_t number, bw_rational source_rate) const {
    check_positive(source_rate, "source_rate");
    const Wide source =
        Wide{number} * rate_.den * source_rate.num / (Wide{rate_.num} * source_rate.den);
    if (!is_countable(source))
        fail(BW_ERROR_ARGUMENT, "number={}: no clip has so many frames", number);
    return static_cast<int64_t>(source);
}

} // namespace bw
