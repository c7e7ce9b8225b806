// Finds the camera's motion. docs/true-motion.md has the method.
#pragma once

#include "me_core/camera/sample.h"
#include "me_core/flow/pyramid.hpp"

#include <array>

namespace bw::me {

// Queues the work. `camera` is device memory.
void find_camera(Batch &batch, const Pyramid &current, const Pyramid &reference,
                 const CameraVectors &vectors, Camera *camera);

// a to f, where pixel (x, y) moves by (a x + b y + c, d x + e y + f).
std::array<double, 6> coefficients_of(const Camera &camera, int width, int height);

} // namespace bw::me
