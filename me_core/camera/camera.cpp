#include "me_core/camera/camera.hpp"

#include "me_core/camera/fit.h"

namespace bw::me {

void find_camera(Batch &batch, CameraSamplePass vectors, Camera *camera) {
    vectors.grid = {kCameraSide, kCameraSide};
    vectors.points = batch.allocate<CameraPoint>(kCameraPoints);
    run(batch, vectors);
    run(batch, CameraFitPass{{1, 1}, vectors.points, camera},
        {.steps = int64_t{4} * kOrdinarySteps});
}

std::array<double, 6> coefficients_of(const Camera &camera, int width, int height) {
    std::array<double, 6> coefficients{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double per_x = 2.0 * camera.across[axis] / kCameraPixel / width;
        const double per_y = 2.0 * camera.down[axis] / kCameraPixel / height;
        coefficients[3 * axis] = per_x;
        coefficients[3 * axis + 1] = per_y;
        coefficients[3 * axis + 2] = 1.0 * camera.centre[axis] / kCameraPixel -
                                     (per_x * (width - 1) + per_y * (height - 1)) / 2;
    }
    return coefficients;
}

} // namespace bw::me
