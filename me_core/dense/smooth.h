// Averages each cell's vector with those of eight cells around it, as far as they move alike. An
// item is a run of cells in one row.
#pragma once

#include "me_core/dense/surface.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct SmoothPass {
    Grid grid;
    Flow source, target;
    int spacing; // Of those cells.
} SmoothPass;

BW_KERNEL void smooth_cells(const SmoothPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int part, int row) {
    (void)scratch;
    const Flow source = pass->source;
    const int end = min_int((part + 1) * kNodeRun, source.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size) {
        const Vector own = source.vectors[row * source.columns + column];
        int sum_x = 0, sum_y = 0, total = kSurfaceDistance;
        BW_UNROLL
        for (int i = 0; i < kNeighbours; ++i) {
            const Vector other =
                source.vectors[node_index(source, column + pass->spacing * neighbour_dx(i),
                                          row + pass->spacing * neighbour_dy(i))];
            const int weight = max_int(kSurfaceDistance - vector_distance(other, own), 0);
            sum_x += weight * (other.x - own.x);
            sum_y += weight * (other.y - own.y);
            total += weight;
        }
        pass->target.vectors[row * source.columns + column] = make_vector(
            own.x + quotient_rounded(sum_x, total), own.y + quotient_rounded(sum_y, total));
    }
}

BW_LOCKSTEP_PASS(SmoothPass, smooth_cells, 32, NoScratch)

BW_NAMESPACE_END
