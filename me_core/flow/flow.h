// A dense field of vectors at one level of the pyramid, and the motion of the picture as a whole.
#pragma once

#include "me_core/cost.h"
#include "me_core/flow/pyramid.h"

BW_NAMESPACE_BEGIN(bw::me)

// A flow's vectors count 32nds of a sample of their level, so kMaxRange fits in 16 bits.
BW_CONSTANT(kFlowBits, 5);
BW_CONSTANT(kFlowUnit, 1 << kFlowBits);

// The coarsest level that tells an object from its background. A window spans 64 pixels there.
BW_CONSTANT(kOverviewLevel, 3);

// Its nodes are squares of 2^log2_step samples, each measured in the window around its centre.
typedef struct Flow {
    BW_GLOBAL Vector *vectors;
    int columns, rows;
    int level, log2_step;
} Flow;

// The two pictures at one level.
typedef struct LevelPair {
    Level current, reference;
    int reach; // The largest component that a vector may have.
} LevelPair;

// The affine motion that most of the picture follows, in 256ths of the flow unit of level 0.
typedef struct DominantMotion {
    int64_t origin[2];          // At the top left corner: x and y.
    int64_t across[2], down[2]; // The change over 256 pixels.
    bool is_camera;             // So little stands still that the camera must be moving.
} DominantMotion;

// A window's top left sample.
typedef struct Corner {
    int x, y;
} Corner;

BW_FUNCTION int vector_distance(Vector a, Vector b) {
    return abs_int(a.x - b.x) + abs_int(a.y - b.y);
}

// Within a quarter of a sample.
BW_FUNCTION bool is_at_rest(Vector vector) {
    return abs_int(vector.x) + abs_int(vector.y) <= kFlowUnit / 4;
}

BW_FUNCTION Vector within_reach(int x, int y, int reach) {
    return make_vector(clamp_int(x, -reach, reach), clamp_int(y, -reach, reach));
}

// The side of a node in pixels is 2 to this power.
BW_FUNCTION int node_scale(Flow flow) {
    return flow.level + flow.log2_step;
}

// The nodes that a team takes together, a lane each on a GPU.
BW_CONSTANT(kGroupColumns, 8);
BW_CONSTANT(kGroupRows, 4);

BW_FUNCTION Grid groups_of(Flow flow) {
    const Grid groups = {divide_up(flow.columns, kGroupColumns), divide_up(flow.rows, kGroupRows)};
    return groups;
}

// A node's neighbours: 0 to 3 share a side with it, and 4 to 7 a corner.
BW_CONSTANT(kNeighbours, 8);

// Entry `index` of a table of eight offsets from -1 to 1. It is held in one constant, two bits
// each.
#define BW_OFFSET_AT(index, a, b, c, d, e, f, g, h)                                                \
    (((0x5555 + (a) +                                                                              \
       4 * ((b) + 4 * ((c) + 4 * ((d) + 4 * ((e) + 4 * ((f) + 4 * ((g) + 4 * (h)))))))) >>         \
          2 * (index) &                                                                            \
      3) -                                                                                         \
     1)

BW_FUNCTION int neighbour_dx(int neighbour) {
    return BW_OFFSET_AT(neighbour, -1, 1, 0, 0, -1, 1, -1, 1);
}

BW_FUNCTION int neighbour_dy(int neighbour) {
    return BW_OFFSET_AT(neighbour, 0, 0, -1, 1, -1, -1, 1, 1);
}

// Beyond the edge, the edge's nodes repeat.
BW_FUNCTION int node_index(Flow flow, int column, int row) {
    return clamp_int(row, 0, flow.rows - 1) * flow.columns + clamp_int(column, 0, flow.columns - 1);
}

// What a flow as coarse as `target`, or coarser, says of one of its nodes, in its units.
BW_FUNCTION Vector inherited_vector(Flow source, Flow target, int column, int row) {
    const int shift = node_scale(source) - node_scale(target);
    const int factor = 1 << (source.level - target.level);
    const Vector vector = source.vectors[node_index(source, column >> shift, row >> shift)];
    return make_vector(vector.x * factor, vector.y * factor);
}

BW_FUNCTION Corner window_of_node(Flow flow, int column, int row) {
    const int step = 1 << flow.log2_step;
    const Corner corner = {column * step + (step - kWindowSize) / 2,
                           row * step + (step - kWindowSize) / 2};
    return corner;
}

// Whether the window's centre moves out of the picture, where nothing can be measured.
BW_FUNCTION bool leaves_picture(Plane luma, Corner window, Vector vector) {
    const int x = min_int(window.x + kWindowSize / 2, luma.width - 1) + (vector.x >> kFlowBits);
    const int y = min_int(window.y + kWindowSize / 2, luma.height - 1) + (vector.y >> kFlowBits);
    return x < -1 || y < -1 || x >= luma.width || y >= luma.height;
}

BW_FUNCTION Vector dominant_vector(DominantMotion motion, Flow flow, int column, int row,
                                   int reach) {
    const int x = (2 * column + 1) << (node_scale(flow) - 1);
    const int y = (2 * row + 1) << (node_scale(flow) - 1);
    int vector[2];
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t change = (motion.across[axis] * x + motion.down[axis] * y) >> 8;
        vector[axis] =
            (int)((motion.origin[axis] + change + (128 << flow.level)) >> (8 + flow.level));
    }
    return within_reach(vector[0], vector[1], reach);
}

BW_NAMESPACE_END
