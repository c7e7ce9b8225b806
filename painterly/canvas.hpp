// A caller's picture as the kernels see it: its colours, its opacity and its fields.
#pragma once

#include "base/image.hpp"
#include "painterly/brush.h"

#include <vector>

namespace bw::paint {

// The whole frame, as if it were opaque.
Canvas canvas_of(const Image &image);

// Its `alpha.data` is null unless the picture has alpha, and says that this is opacity.
Opacity opacity_of(const Image &image);

// Whether every alpha is the greatest. The picture has alpha, in host memory.
bool is_opaque(const Image &image);

// The parts that are painted apart: the frame itself, or each of its fields that has a row.
std::vector<Canvas> fields_of(const Canvas &frame, bw_field_order order);

} // namespace bw::paint
