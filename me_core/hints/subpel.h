// Finds each PU the quarter-pixel vector of least SATD, among those on its CU's way downhill from
// the whole-pixel ones.
#pragma once

#include "me_core/hints/candidates.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct SubpelPass {
    Grid grid; // CTUs of every reference, by CUs.
    Slice slice;
    Searched references[kMaxSearched];
} SubpelPass;

BW_KERNEL void refine_cu(const SubpelPass *pass, Team team, BW_LOCAL CandidateScratch *scratch,
                         int column, int number) {
    const int ctus = ctu_count(pass->slice.layout);
    const Searched reference = pass->references[column / ctus];
    const CodingUnit cu = coding_unit(pass->slice.layout, column % ctus, number);
    if (cu.index < 0)
        return;

    // Bits are free here: there is nothing yet to count them from.
    CuSearch search = {pass->slice.current, reference.plane,  cu.area,
                       {kSatd, 0},          {{0, 0}, {0, 0}}, {0}};
    for (int pu = 0; pu < kPusPerLargeCu; ++pu)
        search.best[pu] = UINT64_MAX;
    for (int pu = team.lane; pu < pus_of_cu(number); pu += team.size)
        scratch->vectors[pu] = reference.whole_pixels[cu.first_slot + pu].vector;
    offer_candidates(&search, team, scratch, pus_of_cu(number));

    for (int step = 2; step >= 1; --step) {
        const PuHint centre = hint_of_key(team_min(team, search.best[0]));
        for (int i = team.lane; i < kRingSize && centre.cost > 0; i += team.size)
            offer_vector(&search, make_vector(centre.vector.x + step * ring_offset(i).x,
                                              centre.vector.y + step * ring_offset(i).y));
    }
    store_best(&search, team, cu, reference.least_satd);
}

BW_PASS(SubpelPass, refine_cu, 8, CandidateScratch)

BW_NAMESPACE_END
