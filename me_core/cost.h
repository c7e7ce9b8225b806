// Vectors, their bits, distortion, and the cost that joins them.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxRange, 512);
BW_CONSTANT(kMaxReferences, 8);
BW_CONSTANT(kMaxRateWeight, 10000);
BW_CONSTANT(kMaxVectorBits, 2 * 33); // Two differences of 16-bit numbers.

// In quarter pixels.
typedef struct __attribute__((aligned(4))) Vector {
    int16_t x, y;
} Vector;

typedef enum Metric { kSad, kSsd, kSatd } Metric;

typedef struct CostModel {
    Metric metric;
    uint64_t weight; // The cost of a bit, in 256ths.
} CostModel;

// A block's vector into one reference.
typedef struct __attribute__((aligned(16))) Match {
    uint64_t cost;
    Vector vector;
    uint32_t bits; // So the distortion is cost - rate_cost(bits).
} Match;

// The distortions of a tile's four cells, in raster order.
typedef struct TileCells {
    uint32_t cell[4];
} TileCells;

BW_FUNCTION Vector make_vector(int x, int y) {
    const Vector vector = {(int16_t)x, (int16_t)y};
    return vector;
}

BW_FUNCTION bool same_vector(Vector a, Vector b) {
    return a.x == b.x && a.y == b.y;
}

// `range` is in whole pixels.
BW_FUNCTION Vector clamp_vector(int x, int y, int range) {
    return make_vector(clamp_int(x, -4 * range, 4 * range), clamp_int(y, -4 * range, 4 * range));
}

// The eight places around a centre, in raster order.
BW_CONSTANT(kRingSize, 8);

BW_FUNCTION Vector ring_offset(int index) {
    const int place = index + (index >= kRingSize / 2);
    return make_vector(place % 3 - 1, place / 3 - 1);
}

// The length of the signed Exp-Golomb code.
BW_FUNCTION int difference_bits(int difference) {
    return 2 * floor_log2(2 * (uint32_t)abs_int(difference) + 1) + 1;
}

BW_FUNCTION int vector_bits(Vector vector, Vector predictor) {
    return difference_bits(vector.x - predictor.x) + difference_bits(vector.y - predictor.y);
}

BW_FUNCTION uint64_t rate_cost(CostModel model, uint32_t bits) {
    return (model.weight * bits + 128) >> 8;
}

BW_FUNCTION Match make_match(CostModel model, Vector vector, int bits, uint64_t distortion) {
    const Match match = {distortion + rate_cost(model, (uint32_t)bits), vector, (uint32_t)bits};
    return match;
}

BW_FUNCTION uint64_t distortion_of(CostModel model, Match match) {
    return match.cost - rate_cost(model, match.bits);
}

// One row or column of the 4x4 Hadamard transform, in place.
BW_FUNCTION void hadamard4(int *values, int step) {
    const int a = values[0] + values[step];
    const int b = values[0] - values[step];
    const int c = values[2 * step] + values[3 * step];
    const int d = values[2 * step] - values[3 * step];
    values[0] = a + c;
    values[step] = b + d;
    values[2 * step] = a - c;
    values[3 * step] = b - d;
}

// Of a cell's 16 differences, which it may overwrite. The 16 Hadamard coefficients are all even
// or all odd, so halving their sum is exact, cell by cell.
BW_FUNCTION uint32_t cell_distortion(Metric metric, int *differences) {
    if (metric == kSatd) {
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            hadamard4(differences + 4 * i, 1);
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            hadamard4(differences + i, 4);
    }
    uint32_t sum = 0;
    BW_UNROLL
    for (int i = 0; i < 16; ++i)
        sum += metric == kSsd ? differences[i] * differences[i] : abs_int(differences[i]);
    return metric == kSatd ? sum / 2 : sum;
}

BW_NAMESPACE_END
