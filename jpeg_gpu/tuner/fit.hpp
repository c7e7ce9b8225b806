// Fits a polynomial to observations.
#pragma once

#include "jpeg_gpu/model/polynomial.hpp"

#include <span>

namespace bw::jpeg {

// Least squares, at the degree that Akaike's criterion prefers. There is at least one observation.
Polynomial fit_polynomial(std::span<const Observation> observations);

} // namespace bw::jpeg
