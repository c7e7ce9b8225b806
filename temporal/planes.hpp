// A frame, or one of its fields, as the planes of plane16.h.
#pragma once

#include "me_core/motion.hpp"
#include "temporal/plane16.h"

#include <array>
#include <vector>

namespace bw::temporal {

// The parts that are filtered apart: the frame itself, or each of its fields that has a row.
std::vector<Part> parts_of(const Image &image);

// The colours, and alpha or the padding in its place.
std::vector<int> components_of(const Image &image);

// Of a field, a chroma component may have no rows.
Component component_of(const Image &image, int index, Part part);

// RGB can be taken as brightness and two differences, in which noise stands out more:
// (R + G + B) / 3, (R - B) / 2 and (2G - R - B) / 4.
enum class Colours { as_stored, opposed };

// Queues the work in `batch`, which owns the plane. The component must have rows.
Plane extract_plane(Batch &batch, const Image &image, Part part, int index,
                    Colours colours = Colours::as_stored);

// The same, cached on the frame for the other results that read it.
Plane plane_of(Batch &batch, View view, int index, Colours colours = Colours::as_stored);

// Queues the copy of alpha, or of the padding in its place. Colours must be written after it.
void pass_alpha_through(Batch &batch, const Image &source, const Image &target);

} // namespace bw::temporal
