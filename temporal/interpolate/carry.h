// Finds the vectors that pass through each cell at the result's time. An item is a run of cells in
// one row.
#pragma once

#include "me_core/holes/holes.h"
#include "temporal/interpolate/span.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// The cells of a dense flow.
typedef struct DirectedFlow {
    BW_GLOBAL const Vector *vectors;
    BW_GLOBAL const Trust *trust;
} DirectedFlow;

typedef struct PairFlows {
    Flow shape; // Without vectors.
    // For each pair: from its first frame to its second, and back.
    DirectedFlow pairs[kPairs][2];
    // From pair 0's first frame to the frame before it, and from its second to the one after.
    DirectedFlow outer[2];
} PairFlows;

// Vectors lead from the first frame to the second. A bend is how far the curved path lies from the
// straight one at the result's time.
typedef struct Carried {
    Vector vectors[2]; // By each way.
    Vector crossing;   // Of something that is here only in passing, or else the first of those.
    Vector ambient;    // The mean over a wide area.
    Vector bend, crossing_bend;
} Carried;

typedef struct CarryPass {
    Grid grid;
    PairFlows flows;
    BW_GLOBAL const Span *span;
    BW_GLOBAL Carried *carried; // Out, one a cell.
} CarryPass;

BW_CONSTANT(kSameSurface, 48); // With a share of their length, vectors this close move alike.

BW_KERNEL bool move_alike(Vector a, Vector b) {
    return vector_distance(a, b) <= kSameSurface + (abs_int(a.x) + abs_int(a.y)) / 8;
}

// From the result's time to the frame at one end.
BW_KERNEL Vector towards_end(Vector vector, int time, int end) {
    const int share = end ? kWholeTime - time : -time;
    return make_vector(shift_rounded(vector.x * share, kTimeBits),
                       shift_rounded(vector.y * share, kTimeBits));
}

// The cell at one end of a path through this one.
BW_KERNEL int cell_at_end(Flow shape, int column, int row, Vector vector, int time, int end) {
    const Vector offset = towards_end(vector, time, end);
    const int bits = kFlowBits + shape.log2_step;
    return node_index(shape, column + shift_rounded(offset.x, bits),
                      row + shift_rounded(offset.y, bits));
}

// That of a cell in the frame at one end, from the first frame to the second.
BW_KERNEL Vector vector_of_cell(const PairFlows *flows, int pair, int end, int cell) {
    const Vector vector = flows->pairs[pair][end].vectors[cell];
    return end ? make_vector(-vector.x, -vector.y) : vector;
}

// A parabola through each end and the two frames beside it, weighted by how sure those flows are.
BW_KERNEL Vector bend_of(const PairFlows *flows, Span span, int column, int row, Vector vector) {
    int sum_x = 0, sum_y = 0, total = 0;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        const int outer_time = span.outer_times[end];
        if (outer_time == 0)
            continue;
        const int cell = cell_at_end(flows->shape, column, row, vector, span.time, end);
        const Vector inner = flows->pairs[0][end].vectors[cell];
        const Vector outer = flows->outer[end].vectors[cell];
        const int weight = 1 + min_int(flows->pairs[0][end].trust[cell].sureness,
                                       flows->outer[end].trust[cell].sureness) /
                                   32;
        // Half of the acceleration.
        sum_x += weight * ((inner.x + outer.x * kWholeTime / outer_time) * kWholeTime /
                           (kWholeTime + outer_time));
        sum_y += weight * ((inner.y + outer.y * kWholeTime / outer_time) * kWholeTime /
                           (kWholeTime + outer_time));
        total += weight;
    }
    const int share = -(span.time * (kWholeTime - span.time) >> kTimeBits);
    return make_vector(shift_rounded(sum_x / max_int(total, 1) * share, kTimeBits),
                       shift_rounded(sum_y / max_int(total, 1) * share, kTimeBits));
}

// A small, fast object covers this cell in neither frame. So each cell samples the cells around it
// for a vector that passes through it. The pattern differs among the cells of each 4x4 group.
BW_CONSTANT(kFarSamples, 16);
BW_CONSTANT(kFarReach, 24);

BW_KERNEL int far_cell(Flow shape, int column, int row, int sample) {
    const uint32_t index = (uint32_t)(sample + kFarSamples * (column % 4 + 4 * (row % 4)));
    // Multiples of these two cover a square evenly.
    const int x = (int)(index * 49471U & 0xffff) - 0x8000;
    const int y = (int)(index * 37345U & 0xffff) - 0x8000;
    const int reach = sample % 4 < 2 ? kFarReach : kFarReach / 3;
    return node_index(shape, column + (x * reach >> 15), row + (y * reach >> 15));
}

// Whether both ends of the path move along it, and are sure of that.
BW_KERNEL bool is_solid(const PairFlows *flows, Span span, int column, int row, Vector vector) {
    bool is_so = true;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        const int cell = cell_at_end(flows->shape, column, row, vector, span.time, end);
        is_so = is_so && move_alike(vector, vector_of_cell(flows, span.first, end, cell)) &&
                flows->pairs[span.first][end].trust[cell].sureness > kFullTrust / 4;
    }
    return is_so;
}

BW_KERNEL Carried carry_cell(const PairFlows *flows, Span span, int column, int row) {
    Carried carried;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        Vector vector = make_vector(0, 0);
        for (int step = 0; step < 3; ++step)
            vector = vector_of_cell(flows, span.first, end,
                                    cell_at_end(flows->shape, column, row, vector, span.time, end));
        carried.vectors[end] = vector;
    }
    carried.crossing = carried.vectors[0];
    int sum_x = 0, sum_y = 0;
    for (int sample = 0; sample < kFarSamples; ++sample) {
        const Vector seen = vector_of_cell(flows, span.first, sample % 2,
                                           far_cell(flows->shape, column, row, sample));
        sum_x += seen.x;
        sum_y += seen.y;
        if (move_alike(seen, carried.vectors[0]) || move_alike(seen, carried.crossing))
            continue;
        const Vector vector = vector_of_cell(
            flows, span.first, 0, cell_at_end(flows->shape, column, row, seen, span.time, 0));
        if (!move_alike(vector, carried.vectors[0]) && is_solid(flows, span, column, row, vector))
            carried.crossing = vector;
    }
    carried.ambient = make_vector(sum_x / kFarSamples, sum_y / kFarSamples);
    carried.bend = bend_of(flows, span, column, row, carried.vectors[0]);
    carried.crossing_bend = same_vector(carried.crossing, carried.vectors[0])
                                ? carried.bend
                                : bend_of(flows, span, column, row, carried.crossing);
    return carried;
}

BW_KERNEL void carry_cells(const CarryPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                           int row) {
    (void)scratch;
    if (!is_between(pass->span))
        return;
    const Span span = *pass->span;
    const int end = min_int((part + 1) * kNodeRun, pass->flows.shape.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size)
        pass->carried[row * pass->flows.shape.columns + column] =
            carry_cell(&pass->flows, span, column, row);
}

BW_PASS(CarryPass, carry_cells, 32, NoScratch)

BW_NAMESPACE_END
