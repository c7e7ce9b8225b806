// Runs the policy on each CU: gathers the evidence that it sees, and turns its scores into trials.
#pragma once

#include "me_core/hints/slice.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct AdvisePass {
    Grid grid; // CTUs by CUs.
    Slice slice;
    int square_only, full_rdo, haste;
    BW_GLOBAL const Policy *policy;
    BW_GLOBAL const CuCosts *costs;
    BW_GLOBAL CuHint *hints; // Out.
} AdvisePass;

// About 8·log2(1 + |cost| / unit) with the cost's sign: fine near zero, and within a byte.
BW_KERNEL int8_t logarithm(int cost, int unit) {
    const uint32_t eighths = (uint32_t)min_int(abs_int(cost), 1 << 20) * 8 / (uint32_t)unit + 8;
    const int octave = floor_log2(eighths) - 3;
    const int size = min_int(8 * octave + (int)(eighths >> octave) - 8, 127);
    return (int8_t)(cost < 0 ? -size : size);
}

BW_KERNEL int8_t flag(bool value) {
    return (int8_t)(value * kPolicyOne);
}

// What the four CUs from `first` add up to.
typedef struct Quarters {
    int inter, intra;
    int best; // Each as the cheapest of intra and its symmetric shapes.
    int worst_fit;
} Quarters;

BW_KERNEL int least_cost(BW_GLOBAL const CuCosts *costs) {
    return min_int(min_int(costs->shapes[0], costs->intra),
                   min_int(costs->shapes[1], costs->shapes[2]));
}

BW_KERNEL Quarters sum_quarters(BW_GLOBAL const CuCosts *first) {
    Quarters sum = {0, 0, 0, 0};
    for (int i = 0; i < 4; ++i) {
        sum.inter += first[i].shapes[0];
        sum.intra += first[i].intra;
        sum.best += least_cost(first + i);
        sum.worst_fit = max_int(sum.worst_fit, (int)first[i].fit.own);
    }
    return sum;
}

// `tree` is the costs of the CU's CTU. Gains are counted in bits, and levels in bits a tile.
// Encoders have policies of their own that read these, so add new ones at the end.
BW_KERNEL void gather_evidence(const AdvisePass *pass, CodingUnit cu, BW_GLOBAL const CuCosts *tree,
                               int8_t *evidence) {
    const CuCosts own = tree[cu.number];
    const int side = cu.area.width;
    const int whole = own.shapes[0];
    const int fit = (int)own.fit.own;
    const int bit = max_int(bits_cost(&pass->slice, own.qp, 1), 1);
    const int bit_a_tile = bit * (side / kTileSize) * (side / kTileSize);

    Quarters quarters = {whole, own.intra, least_cost(tree + cu.number), fit / 4};
    int deeper = quarters.best;
    if (side > kTileSize) {
        quarters = sum_quarters(tree + 4 * cu.number + 1);
        deeper = 0;
        for (int child = 4 * cu.number + 1; child <= 4 * cu.number + 4; ++child)
            deeper += side > 2 * kTileSize ? min_int(least_cost(tree + child),
                                                     sum_quarters(tree + 4 * child + 1).best)
                                           : least_cost(tree + child);
    }
    const int parent = (cu.number - 1) / 4;
    const bool has_parent =
        side < kCtuSize && cu_index_at(pass->slice.layout, cu.area.x, cu.area.y, 2 * side) >= 0;
    const int parent_gain =
        has_parent ? tree[parent].shapes[0] - sum_quarters(tree + 4 * parent + 1).best : 0;

    int n = 0;
    evidence[n++] = flag(pass->square_only);
    evidence[n++] = flag(pass->full_rdo);
    evidence[n++] = flag(pass->slice.list_lengths[1] > 0);
    evidence[n++] = flag(side == 8);
    evidence[n++] = flag(side == 16);
    evidence[n++] = flag(side == 64);
    evidence[n++] = flag(!has_parent);
    evidence[n++] = (int8_t)(4 * (own.qp - 30));
    evidence[n++] = (int8_t)clamp_int(6 * (own.qp - pass->slice.qp), -127, 127);

    evidence[n++] = logarithm(4 * fit, bit_a_tile);
    evidence[n++] = logarithm(4 * own.intra, bit_a_tile);
    evidence[n++] = logarithm(4 * (4 * quarters.worst_fit - fit), bit_a_tile);
    evidence[n++] = logarithm(whole - fit, bit);
    evidence[n++] = logarithm((int)own.fit.merged - fit, bit);
    evidence[n++] = logarithm((int)own.fit.inherited - fit, bit);
    evidence[n++] = logarithm(own.other_list - whole, bit);
    evidence[n++] = logarithm(whole - own.intra, bit);
    evidence[n++] = logarithm(own.intra - quarters.intra, bit);
    evidence[n++] = logarithm(whole - quarters.inter, bit);
    evidence[n++] = logarithm(quarters.inter - quarters.best, bit);
    evidence[n++] = logarithm(min_int(whole, own.intra) - deeper, bit);
    evidence[n++] = logarithm(parent_gain, bit);
    for (int shape = 1; shape < kShapes; ++shape)
        evidence[n++] =
            logarithm(2 * shape < pus_of_cu(cu.number) ? whole - own.shapes[shape] : 0, bit);
}

// Leaves out what cannot be tried, or needs a trial that was ruled out.
BW_KERNEL int possible_trials(const AdvisePass *pass, int side, int findings, int trials) {
    if (side == kTileSize)
        trials = (trials | kTryWhole) & ~(kTrySplit | kTryAsymmetric);
    if (findings != 0)
        trials |= kTryWhole;
    if (!(trials & kTryWhole))
        return kTrySplit;
    if (side != kTileSize || !(trials & kTryIntra))
        trials &= ~kTryIntraQuarters;
    if (pass->square_only || !(trials & kTry2Nx2N))
        trials &= ~(kTryHalves | kTryAsymmetric);
    if (pass->slice.list_lengths[1] == 0 || !(trials & kTry2Nx2N))
        trials &= ~kTryBothLists;
    return trials;
}

BW_KERNEL void advise_cu(const AdvisePass *pass, Team team, BW_LOCAL NoScratch *scratch, int ctu,
                         int number) {
    (void)scratch;
    const CodingUnit cu = coding_unit(pass->slice.layout, ctu, number);
    if (cu.index < 0)
        return;
    BW_GLOBAL CuHint *hint = pass->hints + cu.index;
    int8_t evidence[kEvidence];
    gather_evidence(pass, cu, pass->costs + cu.index - number, evidence);
    for (int i = team.lane; i < kEvidence; i += team.size)
        hint->evidence[i] = evidence[i];
    for (int findings = team.lane; findings < kFindings; findings += team.size)
        hint->trials[findings] = (uint16_t)possible_trials(
            pass, cu.area.width, findings,
            worthwhile_trials(pass->policy, evidence, findings, pass->haste));
}

BW_PASS(AdvisePass, advise_cu, 4, NoScratch)

BW_NAMESPACE_END
