#include "api/filters.hpp"

#include "painterly/filter.hpp"
#include "temporal/denoise/filter.hpp"
#include "temporal/interpolate/filter.hpp"
#include "temporal/stabilize/filter.hpp"

#include <array>

namespace bw::api {

// A row here gives a filter to the C API, and so to every front end.
std::span<const FilterType *const> filter_types() {
    static constexpr std::array kTypes{
        &paint::kFilter,
        &temporal::kDenoise,
        &temporal::kInterpolate,
        &temporal::kStabilize,
    };
    return kTypes;
}

} // namespace bw::api
