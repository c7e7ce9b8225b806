#include "me_core/camera/camera.hpp"

#include "me_core/camera/fit.h"

namespace bw::me {
namespace {

// Points are weighed at the coarsest level with a shorter side of this. Noise and a codec's
// artefacts have faded there, and shading has become texture.
constexpr int kLeastWeighedSide = 90;

// 64, except in a picture that is smaller than the lattice, where points share their pixels.
int proposals_for(const Plane &luma) {
    constexpr int kPointsPerProposal = 9;
    const int distinct_points =
        std::min<int>(luma.width, kCameraSide) * std::min<int>(luma.height, kCameraSide);
    return std::max(distinct_points / kPointsPerProposal, 2);
}

} // namespace

void find_camera(Batch &batch, const Pyramid &current, const Pyramid &reference,
                 const CameraVectors &vectors, Camera *camera) {
    const Plane &luma = current.levels[0].luma;
    int level = 0;
    while (level < current.top &&
           std::min(luma.width, luma.height) >> level >= 2 * kLeastWeighedSide)
        ++level;
    auto *points = batch.allocate<CameraPoint>(kCameraPoints);
    const int proposals = proposals_for(luma);
    auto *votes = batch.allocate<Hypothesis>(proposals);
    run(batch, CameraSamplePass{{kCameraSide, kCameraSide},
                                vectors,
                                {current.levels[0], reference.levels[0]},
                                level,
                                current.levels[level].luma,
                                reference.levels[level].luma,
                                points});
    run(batch, CameraVotePass{{proposals, 1}, points, votes});
    run(batch, CameraFitPass{{1, 1}, points, votes, camera, proposals});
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
