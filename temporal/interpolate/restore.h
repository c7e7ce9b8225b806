// Mends one component of the result around captions: it puts them back, and takes the ground that a
// caption hides in one frame from the other. An item is a run of cells in one row.
#pragma once

#include "temporal/interpolate/caption.h"
#include "temporal/interpolate/render.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct RestorePass {
    Grid grid;
    RenderPass render;
    Stencil captions;
} RestorePass;

// To the nearest sample, which is enough for strips as thin as a letter's strokes.
BW_KERNEL int sample_of_frame(const RenderPass *render, int frame, int x, int y, Corner offset) {
    Plane source = render->source;
    source.origin = render->origins[frame];
    return sample_at(source, x + (offset.x >> render->target.log2_step_x),
                     y + (offset.y >> render->target.log2_step_y));
}

// (x, y) counts the component's samples.
BW_KERNEL void restore_sample(const RestorePass *pass, const Corner *ends, int x, int y) {
    const RenderPass *render = &pass->render;
    const int luma_x = x << render->target.log2_step_x;
    const int luma_y = y << render->target.log2_step_y;
    const bool hides_first = is_marked(pass->captions, luma_x + ends[0].x, luma_y + ends[0].y);
    const bool hides_second = is_marked(pass->captions, luma_x + ends[1].x, luma_y + ends[1].y);
    const int first = render->span->first;
    if (is_marked(pass->captions, luma_x, luma_y) || (hides_first && hides_second)) {
        const Corner rest = {0, 0};
        const int before = sample_of_frame(render, first, x, y, rest);
        const int after = sample_of_frame(render, first + 1, x, y, rest);
        store_wide(render->target, x, y,
                   before + ((after - before) * render->span->time >> kTimeBits));
    } else if (hides_first || hides_second) {
        store_wide(
            render->target, x, y,
            sample_of_frame(render, first + hides_first, x, y, hides_first ? ends[1] : ends[0]));
    }
}

BW_KERNEL void restore_cell(const RestorePass *pass, int column, int row) {
    const Component target = pass->render.target;
    const int left = column * kCellSize;
    const int top = row * kCellSize;
    BW_GLOBAL const Path *best =
        pass->render.paths + kKeptPaths * node_index(pass->captions.shape, column, row);
    Corner ends[2];
    bool is_near = pass->captions.cells[node_index(pass->captions.shape, column, row)] != 0;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        ends[end].x = shift_rounded(best->ends[end].x, kFlowBits);
        ends[end].y = shift_rounded(best->ends[end].y, kFlowBits);
        is_near |= has_marks_from(pass->captions, left + ends[end].x, top + ends[end].y);
    }
    if (!is_near)
        return;
    const int right = min_int((left + kCellSize) >> target.log2_step_x, target.width);
    const int bottom = min_int((top + kCellSize) >> target.log2_step_y, target.height);
    for (int y = top >> target.log2_step_y; y < bottom; ++y)
        for (int x = left >> target.log2_step_x; x < right; ++x)
            restore_sample(pass, ends, x, y);
}

BW_KERNEL void restore_captions(const RestorePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                int part, int row) {
    (void)scratch;
    if (!is_between(pass->render.span))
        return;
    const int end = min_int((part + 1) * kNodeRun, pass->captions.shape.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size)
        restore_cell(pass, column, row);
}

BW_PASS(RestorePass, restore_captions, 32, NoScratch)

BW_NAMESPACE_END
