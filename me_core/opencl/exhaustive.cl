// The exhaustive search in OpenCL, which takes each pixel difference once for all PUs.
//
// A work-group takes a CTU, and BW_LANES work-items take each of its sixteen 16x16 regions. In a
// round, a lane measures its region at a stack of four candidates, one below another, keeps the
// least key of each PU inside the region, and leaves the region's sums in local memory. Then each
// work-item takes one of the round's candidates, and joins the regions' sums into the PUs of one
// 32x32 quadrant and a quarter of the 64x64 PUs. Last, the work-items' keys are reduced.
//
// The host defines:
//   BW_BLOCK   the side of a fixed grid's blocks, or 0 for the tree
//   BW_LANES   a power of two
//   BW_PACKED  whether it is SAD at 8 bits
//   BW_NARROW  whether a region's keys fit 31 bits
#include "me_core/opencl/exhaustive.h"

// The keys and the cells stay in registers only if all that touches them is inlined.
#undef BW_KERNEL
#define BW_KERNEL static inline __attribute__((always_inline))

#include "me_core/opencl/packed.cl"

enum {
    kRoundCandidates = kStack * BW_LANES,
    kGroupSize = kRegions * BW_LANES,

    // How many keys a work-item has. In the tree, a region's own PUs come before its four CUs'.
    kRegionKeys = BW_BLOCK == 0   ? kPusPerLargeCu + 4 * kPusPerSmallCu
                  : BW_BLOCK > 16 ? 0
                                  : kRegionSize *kRegionSize / (BW_BLOCK ? BW_BLOCK * BW_BLOCK : 1),
    kQuadrantKeys = BW_BLOCK == 0 ? kPusPerLargeCu : BW_BLOCK == 32,
    kCtuKeys = BW_BLOCK == 0 ? 4 : BW_BLOCK == 64,
    kJoinedKeys = kQuadrantKeys + kCtuKeys,
    kKeys = kRegionKeys + kJoinedKeys,
    kKeysAtOnce = 8, // In the reduction.
};

#if BW_NARROW
typedef uint32_t Sum;
#else
typedef uint64_t Sum;
#endif

typedef struct Candidate {
    int x, y; // In whole pixels. Those below the range are measured too, but cannot win.
} Candidate;

// The distortions of a CU, and of two of its halves.
typedef struct Halves {
    Sum whole, top, left;
} Halves;

// A region's Halves, which fit 32 bits.
typedef struct RegionSums {
    uint32_t whole, top, left;
} RegionSums;

typedef union Scratch {
    RegionSums sums[kRegions][kRoundCandidates];
    uint64_t keys[kKeysAtOnce][kGroupSize + 1]; // The odd length spreads them over the banks.
} Scratch;

// A CU's distortion above and left of each of its three cuts, and all of it.
typedef struct Cuts {
    Sum above[3], left[3], whole;
} Cuts;

// A lane's top candidate in a round. Spare lanes of the last round repeat the last stack.
BW_KERNEL Candidate stack_at(int range, int round, int lane) {
    const int side = 2 * range + 1;
    const int stack = min_int(round * BW_LANES + lane, stack_count(range) - 1);
    const Candidate top = {stack % side - range, stack / side * kStack - range};
    return top;
}

// A key is cost * scale + rank. This is the key of a PU with no distortion.
BW_KERNEL uint64_t base_key(const ExhaustivePass *pass, Vector predictor, Candidate at,
                            uint32_t scale) {
    const int bits = vector_bits(make_vector(4 * at.x, 4 * at.y), predictor);
    return rate_cost(pass->model, bits) * scale + candidate_rank(at.x, at.y, pass->range);
}

BW_KERNEL Sum pu_distortion(Cuts cuts, int pu) {
    const int mode = part_mode_of_pu(pu);
    const int cut = mode < 4 ? 1 : mode % 2 == 0 ? 0 : 2;
    const Sum first = mode == 1 || mode == 4 || mode == 5 ? cuts.above[cut] : cuts.left[cut];
    return pu == 0 ? cuts.whole : pu % 2 == 1 ? first : cuts.whole - first;
}

// A CU's distortions, from those of its four children.
BW_KERNEL Cuts join_halves(Halves a, Halves b, Halves c, Halves d) {
    const Sum above = a.whole + b.whole;
    const Sum left = a.whole + c.whole;
    const Cuts cuts = {{a.top + b.top, above, above + c.top + d.top},
                       {a.left + c.left, left, left + b.left + d.left},
                       above + c.whole + d.whole};
    return cuts;
}

// Sums one quarter of 4x4 values, which are in raster order.
BW_KERNEL Halves quarter_of(const uint32_t *values, int quarter) {
    const uint32_t *corner = values + quarter / 2 * 8 + quarter % 2 * 2;
    const Sum left = (Sum)corner[0] + corner[4];
    const Halves halves = {left + ((Sum)corner[1] + corner[5]), (Sum)corner[0] + corner[1], left};
    return halves;
}

BW_KERNEL Cuts cut_square(const uint32_t *values) {
    return join_halves(quarter_of(values, 0), quarter_of(values, 1), quarter_of(values, 2),
                       quarter_of(values, 3));
}

#include "me_core/opencl/region.cl"

// The distortion of the region's PU number `key`.
BW_KERNEL Sum region_distortion(const uint32_t *cells, Cuts cuts, int key) {
    if (BW_BLOCK == 4)
        return cells[key];
    if (BW_BLOCK != 8 && key < kPusPerLargeCu)
        return pu_distortion(cuts, key);
    const int place = BW_BLOCK ? key * kPusPerSmallCu : key - kPusPerLargeCu;
    const Halves cu = quarter_of(cells, place / kPusPerSmallCu);
    const Cuts small = {{0, cu.top, 0}, {0, cu.left, 0}, cu.whole};
    return pu_distortion(small, place % kPusPerSmallCu);
}

BW_KERNEL void offer_joined(uint64_t *key, Sum distortion, uint64_t base) {
    *key = min(*key, candidate_key(distortion, 0) + base);
}

BW_KERNEL void offer_quadrant(uint64_t *keys, __local const Scratch *scratch, int candidate,
                              int quadrant, uint64_t base) {
    Halves regions[4];
    BW_UNROLL
    for (int i = 0; i < 4; ++i) {
        const RegionSums sums =
            scratch->sums[quadrant / 2 * 8 + quadrant % 2 * 2 + i / 2 * 4 + i % 2][candidate];
        regions[i] = (Halves){sums.whole, sums.top, sums.left};
    }
    const Cuts cuts = join_halves(regions[0], regions[1], regions[2], regions[3]);
    BW_UNROLL
    for (int pu = 0; pu < kQuadrantKeys; ++pu)
        offer_joined(keys + pu, pu_distortion(cuts, pu), base);
}

// Cuts 0 to 2 give four PUs each: above, below, left and right. "Above" cut 3 is the whole CTU.
BW_KERNEL void offer_ctu(uint64_t *keys, __local const Scratch *scratch, int candidate, int cut,
                         uint64_t base) {
    uint32_t wholes[kRegions];
    BW_UNROLL
    for (int region = 0; region < kRegions; ++region)
        wholes[region] = scratch->sums[region][candidate].whole;
    const Cuts cuts = cut_square(wholes);
    const Sum above = cut == 0   ? cuts.above[0]
                      : cut == 1 ? cuts.above[1]
                      : cut == 2 ? cuts.above[2]
                                 : cuts.whole;
    const Sum left = cut == 0 ? cuts.left[0] : cut == 1 ? cuts.left[1] : cuts.left[2];
    const Sum parts[4] = {above, cuts.whole - above, left, cuts.whole - left};
    BW_UNROLL
    for (int part = 0; part < kCtuKeys; ++part)
        offer_joined(keys + part, parts[part], base);
}

BW_KERNEL int slot_of_region_key(Layout layout, int region, int key) {
    const int x = region % 4, y = region / 4;
    if (BW_BLOCK) {
        const int across = max_int(kRegionSize / layout.block, 1);
        return grid_slot_at(layout, x * kRegionSize + key % across * BW_BLOCK,
                            y * kRegionSize + key / across * BW_BLOCK);
    }
    const int cu = 4 * (1 + y / 2 * 2 + x / 2) + 1 + y % 2 * 2 + x % 2;
    return key < kPusPerLargeCu ? first_slot_of_cu(cu) + key
                                : first_slot_of_cu(4 * cu + 1) + key - kPusPerLargeCu;
}

// Returns -1 for a key that belongs to no PU.
BW_KERNEL int slot_of_joined_key(int quarter, int key) {
    if (key < kQuadrantKeys)
        return BW_BLOCK ? quarter : first_slot_of_cu(1 + quarter) + key;
    const int part = key - kQuadrantKeys;
    if (BW_BLOCK || quarter == 3)
        return quarter == 3 && part == 0 ? 0 : -1;
    return quarter == 1 ? 1 + part : kPusPerSmallCu + quarter + part / 2 * 4 + part % 2;
}

BW_KERNEL uint64_t key_of_match(Match match, int range) {
    return candidate_key(match.cost, candidate_rank(match.vector.x / 4, match.vector.y / 4, range));
}

// A region's key is held by its lanes, and a joined key by a quarter of the work-group.
BW_KERNEL void store_matches(const ExhaustivePass *pass, __local Scratch *scratch,
                             const uint64_t *keys, Vector predictor, bool has_earlier,
                             __global Match *matches) {
    const int item = (int)get_local_id(0);
    for (int first = 0; first < kKeys; first += kKeysAtOnce) {
        const int count = min_int(kKeysAtOnce, kKeys - first);
        for (int i = 0; i < count; ++i)
            scratch->keys[i][item] = keys[first + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int task = item; task < kRegions * kKeysAtOnce; task += kGroupSize) {
            const int row = task % kKeysAtOnce, owner = task / kKeysAtOnce;
            const int key = first + row;
            const int holders = key < kRegionKeys ? BW_LANES : kRoundCandidates;
            if (row >= count || owner * holders >= kGroupSize)
                continue;
            uint64_t least = UINT64_MAX;
            for (int i = 0; i < holders; ++i)
                least = min_u64(least, scratch->keys[row][owner * holders + i]);
            const int slot = key < kRegionKeys ? slot_of_region_key(pass->layout, owner, key)
                                               : slot_of_joined_key(owner, key - kRegionKeys);
            if (slot < 0)
                continue;
            if (has_earlier)
                least = min_u64(least, key_of_match(matches[slot], pass->range));
            matches[slot] = match_of_key(least, pass->range, predictor);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel __attribute__((reqd_work_group_size(kGroupSize, 1, 1))) void
search_exhaustively(BW_PARAMETERS) {
    __local Scratch scratch;
    BW_UNPACK(ExhaustiveRounds, rounds);
    const ExhaustivePass *pass = &rounds->pass;
    const int ctu_x = BW_GROUP(0), ctu_y = BW_GROUP(1);
    if (!is_wanted(pass, ctu_x, ctu_y))
        return;

    const int item = (int)get_local_id(0);
    const int region = item / BW_LANES, lane = item % BW_LANES;
    const int quarter = item / kRoundCandidates, candidate = item % kRoundCandidates;
    const int x = ctu_x * kCtuSize + region % 4 * kRegionSize;
    const int y = ctu_y * kCtuSize + region / 4 * kRegionSize;
    const Vector predictor = ctu_predictor(pass->predictors, pass->layout, ctu_x, ctu_y);
    // Not a power of two: a shift would take the pipe that SADs and minima already fill.
    const Sum scale =
        BW_NARROW ? candidate_rank(pass->range, pass->range, pass->range) + 1 : 1 << kRankBits;
    const Sum out_of_reach = (Sum)1 << (8 * sizeof(Sum) - 1);

    Sum region_keys[kRegionKeys + 1]; // No array may be empty.
    uint64_t joined_keys[kJoinedKeys + 1];
    BW_UNROLL
    for (int i = 0; i < kRegionKeys; ++i)
        region_keys[i] = ~(Sum)0;
    BW_UNROLL
    for (int i = 0; i < kJoinedKeys; ++i)
        joined_keys[i] = UINT64_MAX;

    for (int round = rounds->first; round < rounds->end; ++round) {
        const Candidate top = stack_at(pass->range, round, lane);
        uint32_t cells[kStack][16];
        measure_stack(pass, x, y, top, cells);
        // Two candidates at a time, since some GPUs take a minimum of three in one instruction.
        BW_UNROLL_IF_PACKED
        for (int pair = 0; pair < kStack; pair += 2) {
            Cuts cuts[2];
            Sum bases[2];
            BW_UNROLL
            for (int i = 0; i < 2; ++i) {
                const int j = pair + i;
                const Candidate at = {top.x, top.y + j};
                if (BW_BLOCK > kTileSize)
                    drop_cells_beyond_padding(pass->layout, x, y, cells[j]);
                cuts[i] = cut_square(cells[j]);
                const Sum base = (Sum)base_key(pass, predictor, at, scale);
                bases[i] = at.y <= pass->range ? base : out_of_reach;
                const RegionSums sums = {cuts[i].whole, cuts[i].above[1], cuts[i].left[1]};
                if (kJoinedKeys > 0)
                    scratch.sums[region][j * BW_LANES + lane] = sums;
            }
            BW_UNROLL
            for (int n = 0; n < kRegionKeys; ++n) {
                const Sum upper = region_distortion(cells[pair], cuts[0], n) * scale + bases[0];
                const Sum lower = region_distortion(cells[pair + 1], cuts[1], n) * scale + bases[1];
                region_keys[n] = min(min(region_keys[n], upper), lower);
            }
        }
        if (kJoinedKeys > 0) {
            barrier(CLK_LOCAL_MEM_FENCE);
            const Candidate at = {top.x, top.y + candidate / BW_LANES};
            if (at.y <= pass->range) {
                const uint64_t base = base_key(pass, predictor, at, 1 << kRankBits);
                offer_quadrant(joined_keys, &scratch, candidate, quarter, base);
                offer_ctu(joined_keys + kQuadrantKeys, &scratch, candidate, quarter, base);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    // A copy, since an array that is indexed by a variable cannot stay in registers.
    uint64_t keys[kKeys];
    BW_UNROLL
    for (int i = 0; i < kRegionKeys; ++i)
        keys[i] = candidate_key(region_keys[i] / scale, region_keys[i] % scale);
    BW_UNROLL
    for (int i = 0; i < kJoinedKeys; ++i)
        keys[kRegionKeys + i] = joined_keys[i];
    store_matches(pass, &scratch, keys, predictor, rounds->first > 0,
                  pass->matches + first_slot_of_ctu(pass->layout, ctu_x, ctu_y));
}
