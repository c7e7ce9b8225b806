#include "me_core/field.hpp"

#include "me_core/camera/camera.hpp"
#include "me_core/cut/thumbnail.h"
#include "me_core/passes/pack.h"

#include <algorithm>
#include <cstddef>

namespace bw::me {

static_assert(sizeof(Summary) % sizeof(Block) == 0 && sizeof(Block) == sizeof(bw_block));
static_assert(offsetof(Block, cu_size) == offsetof(bw_block, cu_size) &&
              offsetof(Block, vector) == offsetof(bw_block, mv) &&
              offsetof(Block, chosen) == offsetof(bw_block, chosen) &&
              offsetof(Block, cost) == offsetof(bw_block, cost));

void read_results(Field &field) {
    if (!field.host)
        return;
    const Summary &summary = *field.host->data<Summary>();
    field.blocks = (field.device ? field.device : field.host)->data<bw_block>() +
                   sizeof(Summary) / sizeof(Block);
    field.block_count = static_cast<std::size_t>(summary.blocks_per_direction) * field.directions;
    if (field.summary_reference) {
        const double pixels = static_cast<double>(field.width) * field.height;
        field.mean_motion =
            static_cast<double>(summary.tally.motion) / kMotionUnitsPerPixel / pixels;
        field.mean_distortion = static_cast<double>(summary.tally.distortion) / pixels;
        field.cut_score =
            static_cast<double>(summary.cut_scores[*field.summary_reference]) / kFullCutScore;
        field.scene_cut = field.cut_score >= field.cut_threshold;
        if (!field.scene_cut)
            std::ranges::copy(coefficients_of(summary.camera, field.width, field.height),
                              field.camera);
    }
    for (std::size_t side = 0; side < 2; ++side)
        if (field.shows_dense_flow && field.dense_planes[side])
            field.dense[side] = field.dense_planes[side]->data<float>();
}

} // namespace bw::me
