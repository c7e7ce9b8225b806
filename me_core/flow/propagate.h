// Propagation: each node compares its own vector with candidates from around it. It takes the one
// that best matches its window and agrees with its neighbours.
//
// An item is a run of nodes in a row. Inside an object no candidate differs from a node's own
// vector, and the node is settled at once. The others queue up, and try their candidates in turns:
// in each, every queued node names one, and the whole team measures those windows.
#pragma once

#include "me_core/flow/candidates.h"
#include "me_core/flow/window.h"
#include "runtime/pass.h"
#include "runtime/prefetch.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct PropagatePass {
    Grid grid;
    LevelPair pair;
    CandidateRules rules;
    int length;         // The nodes of an item: a power of two, from 2 to kRunNodes.
    Level overview;     // With a dominant motion: the current picture at...
    int overview_level; // ...kOverviewLevel, or its top if that is finer.
} PropagatePass;

typedef struct PropagateScratch {
    Candidates candidates;
    // For each node:
    int32_t texture[kRunNodes];
    int32_t least[kRunNodes];     // The cost of the best candidate so far...
    uint8_t best[kRunNodes];      // ...which is this one.
    uint8_t tried[kRunNodes];     // The candidate of this turn...
    uint32_t mismatch[kRunNodes]; // ...and how its window matches.
    uint16_t hopeful[kRunNodes];  // A bit for each candidate that is still to be considered.
    // The nodes of even and of odd turns, and how many each turn has.
    uint8_t queues[2][kRunNodes];
    uint32_t queued[kCandidates + 1];
} PropagateScratch;

BW_CONSTANT(kLanesPerWindow, 4);
BW_CONSTANT(kRepeatDistance, 8); // A candidate this close to the last one tried adds nothing.

// A window's score, in 16ths of its texture. All but the first get kMismatchFloor more, for noise.
BW_CONSTANT(kPerfectShare, 3);  // The least, which rules many candidates out unseen.
BW_CONSTANT(kHiddenShare, 16);  // The most, since it may be hidden in the reference.
BW_CONSTANT(kOutsideShare, 12); // Outside the picture...
BW_CONSTANT(kExitShare, 9);     // ...and there by the dominant motion.
BW_CONSTANT(kMismatchFloor, 200);

// An encoder repeats flat blocks in place, so their artefacts match perfectly at rest. Under a
// moving camera rest is therefore in doubt wherever the overview is plain. A logo shows in the
// overview, and a black bar is blank: it has no artefacts.
BW_CONSTANT(kPlainTexture, 3500);
BW_CONSTANT(kLeastArtefact, 50);
BW_CONSTANT(kDoubtedMismatch, 2000); // The least that rest then scores.

// A lone lane's vectors are as quick with a whole run as with a part of one.
BW_KERNEL int run_nodes(const PropagatePass *pass, Team team) {
    return team.size == 1 ? kRunNodes : pass->length;
}

BW_KERNEL bool is_rest_in_doubt(const PropagatePass *pass, Corner window, int texture) {
    if (!pass->rules.dominant || !pass->rules.dominant->is_camera || texture < kLeastArtefact)
        return false;
    const int shift = pass->overview_level - pass->rules.target.level;
    const int radius = kWindowSize / 2;
    // Its x is rounded to even, which aligns the slopes.
    const Corner around = {(((window.x + radius) >> shift) - radius + 1) & ~1,
                           ((window.y + radius) >> shift) - radius};
    return texture_of(lone_lane(), pass->overview, around) < kPlainTexture;
}

BW_KERNEL void queue_node(BW_LOCAL PropagateScratch *scratch, int turn, int node, int candidate) {
    scratch->queues[turn % 2][scratch_add(&scratch->queued[turn], 1)] = (uint8_t)node;
    scratch->tried[node] = (uint8_t)candidate;
    scratch->mismatch[node] = 0;
}

// Gathers the candidates. A node that has one unlike its own vector is queued, and tries its own
// vector in turn 0.
BW_KERNEL void open_run(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                        int left, int row, int count) {
    const CandidateRules *rules = &pass->rules;
    BW_LOCAL Candidates *run = &scratch->candidates;
    stage_rows(rules, team, run, left, row);
    for (int turn = team.lane; turn <= kCandidates; turn += team.size)
        scratch->queued[turn] = 0;
    team_sync(team);
    gather_nearby(rules, team, run, row);
    for (int node = team.lane; node < kRunNodes && has_extra_candidates(rules); node += team.size) {
        const int column = left + min_int(node, count - 1);
        find_dominant(rules, run, node, column, row, pass->pair.reach);
        gather_extras(rules, run, node, column, row);
    }
    uint32_t open = 0;
    for (int node = team.lane; node < kRunNodes; node += team.size)
        open |= (uint32_t)((run->differing[node] != 0) & (node < count)) << node;
    for (; open != 0; open &= open - 1) {
        const int node = lowest_bit(open);
        const Corner window = window_of_node(rules->target, left + node, row);
        const Vector own = candidate_of(run, kOwn, node);
        const int stride = slope_stride(pass->pair.current);
        prefetch_rows(slopes_at(pass->pair.current, window.x + 7, window.y), stride, kWindowSize);
        prefetch_rows(slopes_at(pass->pair.reference, window.x + 7 + (own.x >> kFlowBits),
                                window.y + (own.y >> kFlowBits)),
                      stride, kWindowSize + 1);
        queue_node(scratch, 0, node, kOwn);
    }
    team_sync(team);
}

BW_KERNEL void find_priors(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                           int left, int row) {
    const CandidateRules *rules = &pass->rules;
    BW_LOCAL Candidates *run = &scratch->candidates;
    // Settled nodes go through the vectors' arithmetic too.
    for (int node = team.lane; node < kRunNodes; node += team.size) {
        scratch->texture[node] = 0;
        scratch->least[node] = INT32_MAX;
        scratch->best[node] = kOwn;
        run->doubts_rest[node] = false;
        if (!has_extra_candidates(rules))
            run->dominant[0][node] = run->dominant[1][node] = 0;
    }
    team_sync(team);
    for (int i = team.lane; i < (int)scratch->queued[0]; i += team.size) {
        const int node = scratch->queues[0][i];
        const Corner window = window_of_node(rules->target, left + node, row);
        scratch->texture[node] = texture_of(lone_lane(), pass->pair.current, window);
        run->doubts_rest[node] = is_rest_in_doubt(pass, window, scratch->texture[node]);
        if (!has_extra_candidates(rules))
            find_dominant(rules, run, node, left + node, row, pass->pair.reach);
    }
    weigh_neighbours(rules->guide, team, run, left, row);
    team_sync(team);
    weigh_candidates(rules, team, run, run_nodes(pass, team));
    team_sync(team);
}

BW_KERNEL void measure_windows(const PropagatePass *pass, Team team,
                               BW_LOCAL PropagateScratch *scratch, int turn, int left, int row) {
    const Team part = part_of(team, kLanesPerWindow);
    const int queued = (int)scratch->queued[turn];
    for (int i = team.lane / part.size; i < queued; i += team.size / part.size) {
        const int node = scratch->queues[turn % 2][i];
        scratch_add(&scratch->mismatch[node],
                    mismatch_share(part, &pass->pair,
                                   window_of_node(pass->rules.target, left + node, row),
                                   candidate_of(&scratch->candidates, scratch->tried[node], node)));
    }
    team_sync(team);
}

// Takes the candidate that a node has tried, if that is its cheapest so far.
BW_KERNEL void judge_candidate(const PropagatePass *pass, BW_LOCAL PropagateScratch *scratch,
                               int node, Corner window) {
    BW_LOCAL const Candidates *run = &scratch->candidates;
    const int tried = scratch->tried[node];
    const Vector vector = candidate_of(run, tried, node);
    const Vector dominant = dominant_of(run, node);
    const int texture = scratch->texture[node];
    const bool is_doubted = run->doubts_rest[node] & is_at_rest(vector) & !is_at_rest(dominant);
    int score =
        clamp_int(max_int((int)scratch->mismatch[node], is_doubted * kDoubtedMismatch),
                  texture * kPerfectShare / 16, texture * kHiddenShare / 16 + kMismatchFloor);
    if (leaves_picture(pass->pair.reference.luma, window, vector)) {
        const bool is_expected =
            pass->rules.dominant && vector_distance(vector, dominant) < kDominantDistance;
        score = texture * (is_expected ? kExitShare : kOutsideShare) / 16 + kMismatchFloor;
    }
    const int cost = run->priors[tried][node] + score;
    scratch->best[node] = cost < scratch->least[node] ? (uint8_t)tried : scratch->best[node];
    scratch->least[node] = min_int(cost, scratch->least[node]);
}

// A candidate whose prior is this much, or more, would lose even with a perfect match.
BW_KERNEL int hopeless_prior(BW_LOCAL const PropagateScratch *scratch, int node) {
    return scratch->least[node] - scratch->texture[node] * kPerfectShare / 16;
}

// Once the nodes' own vectors have a cost, it rules most candidates out.
BW_KERNEL void find_hopeful(const PropagatePass *pass, Team team,
                            BW_LOCAL PropagateScratch *scratch) {
    const int count = count_candidates(&pass->rules);
    BW_LOCAL const Candidates *run = &scratch->candidates;
    team_sync(team);
    for (int node = team.lane; node < run_nodes(pass, team); node += team.size) {
        const Narrow hopeless = (Narrow)hopeless_prior(scratch, node);
        Narrow hopeful = 0;
        BW_UNROLL
        for (int i = kFirstNearby; i < kCandidates; ++i)
            hopeful |= run->priors[i < count ? i : kOwn][node] < hopeless ? 1 << i : 0;
        scratch->hopeful[node] = (uint16_t)(hopeful & run->differing[node]);
    }
    team_sync(team);
}

BW_KERNEL void queue_next_candidate(BW_LOCAL PropagateScratch *scratch, int turn, int node) {
    BW_LOCAL const Candidates *run = &scratch->candidates;
    const Vector tried = candidate_of(run, scratch->tried[node], node);
    const int hopeless = hopeless_prior(scratch, node);
    for (uint32_t hopeful = scratch->hopeful[node]; hopeful != 0; hopeful &= hopeful - 1) {
        const int next = lowest_bit(hopeful);
        if ((run->priors[next][node] < hopeless) &
            (vector_distance(candidate_of(run, next, node), tried) > kRepeatDistance)) {
            scratch->hopeful[node] = (uint16_t)(hopeful & (hopeful - 1));
            queue_node(scratch, turn, node, next);
            return;
        }
    }
}

BW_KERNEL void take_turn(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                         int turn, int left, int row) {
    BW_LOCAL const uint8_t *queue = scratch->queues[turn % 2];
    const int queued = (int)scratch->queued[turn];
    measure_windows(pass, team, scratch, turn, left, row);
    for (int i = team.lane; i < queued; i += team.size)
        judge_candidate(pass, scratch, queue[i],
                        window_of_node(pass->rules.target, left + queue[i], row));
    if (turn == 0)
        find_hopeful(pass, team, scratch);
    for (int i = team.lane; i < queued; i += team.size)
        queue_next_candidate(scratch, turn + 1, queue[i]);
    team_sync(team);
}

BW_KERNEL void propagate(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                         int item, int row) {
    const Flow target = pass->rules.target;
    const int left = item * pass->length;
    const int count = min_int(pass->length, target.columns - left);
    BW_GLOBAL Vector *vectors = target.vectors + row * target.columns + left;
    open_run(pass, team, scratch, left, row, count);
    if (scratch->queued[0] == 0) {
        for (int node = team.lane; node < count; node += team.size)
            vectors[node] = candidate_of(&scratch->candidates, kOwn, node);
        return;
    }
    find_priors(pass, team, scratch, left, row);
    for (int turn = 0; scratch->queued[turn] > 0; ++turn)
        take_turn(pass, team, scratch, turn, left, row);
    for (int node = team.lane; node < count; node += team.size)
        vectors[node] = candidate_of(&scratch->candidates, scratch->best[node], node);
}

BW_LOCKSTEP_PASS(PropagatePass, propagate, 32, PropagateScratch)

BW_NAMESPACE_END
