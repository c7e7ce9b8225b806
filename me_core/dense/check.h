// Checks each cell's vector against the flow in the other direction, and against the pictures. An
// item is a run of cells in one row.
#pragma once

#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCellRun, 32);
BW_CONSTANT(kFullTrust, 255);
BW_CONSTANT(kSurfaceDistance, 24); // Vectors this close lie on one surface.

// Both are 0 to kFullTrust.
typedef struct Trust {
    uint8_t agreement; // The flow back from the match ends at the cell, which has texture.
    uint8_t match;     // The share of that texture which is found in the reference.
} Trust;

// As divide_rounded(), in 32 bits, which a GPU divides far more quickly.
BW_FUNCTION int quotient_rounded(int value, int divisor) {
    return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

typedef struct CheckPass {
    Grid grid;
    LevelPair pair;
    Flow forward, backward;
    BW_GLOBAL Trust *trust; // Out, one a cell.
} CheckPass;

// A round trip may miss by this much, and by the vector's length over this divisor, at no loss of
// trust. At twice that, none is left.
BW_CONSTANT(kRoundTripSlack, 8);
BW_CONSTANT(kSlackDivisor, 12);
// Both directions agree on any guess where there is nothing to see. A window counts in full from
// this texture up, and not at all below a third of it.
BW_CONSTANT(kSureTexture, 1152);
BW_CONSTANT(kTextureDoubt, 256); // A faint texture proves less than a strong one.

// By the best of the four cells around the match, since an edge may pass between them.
BW_KERNEL int round_trip_miss(Flow backward, Vector vector, int column, int row) {
    const int shift = kFlowBits + backward.log2_step;
    int least = INT32_MAX;
    for (int i = 0; i < 4; ++i) {
        const Vector back = backward.vectors[node_index(
            backward, column + (vector.x >> shift) + i % 2, row + (vector.y >> shift) + i / 2)];
        least = min_int(least, abs_int(vector.x + back.x) + abs_int(vector.y + back.y));
    }
    return least;
}

BW_KERNEL Trust trust_of_cell(const CheckPass *pass, int column, int row) {
    const Vector vector = pass->forward.vectors[row * pass->forward.columns + column];
    const Corner window = window_of_node(pass->forward, column, row);
    Trust trust = {0, 0};
    if (leaves_picture(pass->pair.reference.luma, window, vector))
        return trust;
    const int texture = texture_of(lone_lane(), pass->pair.current, window);
    const int mismatch = mismatch_of(lone_lane(), &pass->pair, window, vector);
    const int slack = kRoundTripSlack + (abs_int(vector.x) + abs_int(vector.y)) / kSlackDivisor;
    const int miss = round_trip_miss(pass->backward, vector, column, row);
    const int returns = clamp_int(kFullTrust * (2 * slack - miss) / slack, 0, kFullTrust);
    const int shows = clamp_int(128 * (3 * texture - kSureTexture) / kSureTexture, 0, 256);
    trust.agreement = (uint8_t)(returns * shows >> 8);
    trust.match =
        (uint8_t)(kFullTrust * max_int(texture - mismatch, 0) / (texture + kTextureDoubt));
    return trust;
}

BW_KERNEL void check_cells(const CheckPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                           int row) {
    (void)scratch;
    const int end = min_int((part + 1) * kCellRun, pass->forward.columns);
    for (int column = part * kCellRun + team.lane; column < end; column += team.size)
        pass->trust[row * pass->forward.columns + column] = trust_of_cell(pass, column, row);
}

BW_PASS(CheckPass, check_cells, 32, NoScratch)

BW_NAMESPACE_END
