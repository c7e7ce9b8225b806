// The flow's primitives, as flow/window.h describes them, with a row in a 128-bit vector. Wider
// ones gain nothing: loading is the limit.
#pragma once

#include "me_core/flow/pyramid.h"
#include "runtime/team.h"

#include <hwy/highway.h>

namespace bw::me {
namespace HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WindowRow = hn::Vec128<uint8_t>;

inline WindowRow load_window_row(const uint8_t *row) {
    return hn::LoadU(hn::Full128<uint8_t>(), row);
}

inline hn::Vec128<uint64_t> row_distance(WindowRow a, WindowRow b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
    return {_mm_sad_epu8(a.raw, b.raw)};
#else
    return hn::SumsOf8(hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a)));
#endif
}

// `row(y)` gives what row y of `current` is compared with.
template <class Rows>
inline uint32_t distance_to_rows(const uint8_t *current, int stride, Rows row) {
    const hn::Full128<uint64_t> sums;
    auto sum = hn::Zero(sums);
    BW_UNROLL
    for (ptrdiff_t y = 0; y < kWindowSize; ++y)
        sum = hn::Add(sum, row_distance(load_window_row(current + y * stride), row(y)));
    return static_cast<uint32_t>(hn::GetLane(hn::SumOfLanes(sums, sum)));
}

inline uint32_t window_texture(Team /*team*/, const uint8_t *current, int stride) {
    const WindowRow flat = hn::Set(hn::Full128<uint8_t>(), kFlatSlope);
    return distance_to_rows(current, stride, [&](ptrdiff_t /*y*/) { return flat; });
}

inline uint32_t window_distance(Team /*team*/, const uint8_t *current, const uint8_t *reference,
                                int stride, int half_x, int half_y) {
    const auto across = [&](ptrdiff_t y) {
        const uint8_t *row = reference + y * stride;
        // A scan's halves are constants. Elsewhere a branch would cost more than it saves.
        if (__builtin_constant_p(half_x) && half_x == 0)
            return load_window_row(row);
        return hn::AverageRound(load_window_row(row), load_window_row(row + ptrdiff_t{2} * half_x));
    };
    return distance_to_rows(current, stride, [&](ptrdiff_t y) {
        if (__builtin_constant_p(half_y) && half_y == 0)
            return across(y);
        return hn::AverageRound(across(y), across(y + half_y));
    });
}

} // namespace HWY_NAMESPACE

using HWY_NAMESPACE::window_distance;
using HWY_NAMESPACE::window_texture;

} // namespace bw::me
