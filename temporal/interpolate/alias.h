// Finds whether a repeating pattern has misled the flow. A vector that skips whole periods matches
// as well as the true one, but puts the pattern out of step between the frames.
#pragma once

#include "temporal/interpolate/carry.h"
#include "temporal/interpolate/cost.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kProbeSide, 12);
BW_CONSTANT(kProbes, kProbeSide *kProbeSide);

typedef struct Probe {
    Vector vector;
    // At most one holds: the vector is the only one on its line that matches, or a shorter one
    // does.
    int16_t is_unique, is_alias;
} Probe;

// Walks along a cell's vector, from half of it backwards to its end. An item is a probe.
typedef struct ProbePass {
    Grid grid;
    PairFlows flows;
    BW_GLOBAL const Span *span;
    Lumas lumas;
    BW_GLOBAL Probe *probes; // Out.
} ProbePass;

BW_CONSTANT(kWalkSteps, 32);
BW_CONSTANT(kClearMismatch, 16 * 25); // A walk with no higher cost has seen no pattern.

typedef struct ProbeScratch {
    int costs[kWalkSteps];
} ProbeScratch;

BW_KERNEL void probe_cell(const ProbePass *pass, Team team, BW_LOCAL ProbeScratch *scratch, int x,
                          int y) {
    if (!is_between(pass->span))
        return;
    const int first = pass->span->first;
    const Flow shape = pass->flows.shape;
    const int column = (2 * x + 1) * shape.columns / (2 * kProbeSide);
    const int row = (2 * y + 1) * shape.rows / (2 * kProbeSide);
    const Vector vector = vector_of_cell(&pass->flows, first, 0, node_index(shape, column, row));
    for (int i = team.lane; i < kWalkSteps; i += team.size) {
        const int last = kWalkSteps - 1;
        const Vector ends[2] = {make_vector(0, 0),
                                make_vector(vector.x * (3 * i - last) / (2 * last),
                                            vector.y * (3 * i - last) / (2 * last))};
        scratch->costs[i] = cost_of(&pass->lumas, first, column, row, ends);
    }
    team_sync(team);
    int worst = 0;
    for (int i = 0; i < kWalkSteps; ++i)
        worst = max_int(worst, scratch->costs[i]);
    bool has_matched = false, has_lost_it = false;
    for (int i = 0; i < kWalkSteps; ++i) {
        has_matched |= 8 * scratch->costs[i] < worst;
        has_lost_it |= has_matched & (2 * scratch->costs[i] > worst);
    }
    const bool matches = worst > kClearMismatch && 8 * scratch->costs[kWalkSteps - 1] < worst;
    const Probe probe = {vector, (int16_t)(matches && !has_lost_it),
                         (int16_t)(matches && has_lost_it)};
    if (team.lane == 0)
        pass->probes[y * kProbeSide + x] = probe;
}

BW_PASS(ProbePass, probe_cell, 32, ProbeScratch)

// Decides whether the flow is aliased. A repeating pattern's vector is trusted if unambiguous
// probes move the same way. There is one item.
typedef struct AliasPass {
    Grid grid;
    BW_GLOBAL const Span *span;
    BW_GLOBAL const Probe *probes;
    BW_GLOBAL int32_t *is_misled; // Out.
} AliasPass;

BW_KERNEL bool is_unconfirmed(BW_GLOBAL const Probe *probes, Vector vector) {
    int balance = 0;
    for (int i = 0; i < kProbes; ++i)
        balance +=
            move_alike(vector, probes[i].vector) * (4 * probes[i].is_unique - probes[i].is_alias);
    return balance < 0;
}

BW_KERNEL void count_aliases(const AliasPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    if (!is_between(pass->span))
        return;
    uint64_t count = 0;
    for (int i = team.lane; i < kProbes; i += team.size)
        count += pass->probes[i].is_alias && is_unconfirmed(pass->probes, pass->probes[i].vector);
    count = team_sum(team, count);
    if (team.lane == 0)
        *pass->is_misled = count > kProbes / 8;
}

BW_PASS(AliasPass, count_aliases, 32, NoScratch)

BW_NAMESPACE_END
