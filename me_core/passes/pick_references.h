// Notes each slot's best reference in one direction, before MeasurePass changes the costs.
#pragma once

#include "me_core/passes/partition.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct PickReferencesPass {
    Grid grid; // 1 by CTUs.
    int slots;
    MatchTables tables;
    int direction;
    BW_GLOBAL uint8_t *picked; // Out, one a slot.
} PickReferencesPass;

BW_KERNEL void pick_slot_references(const PickReferencesPass *pass, Team team,
                                    BW_LOCAL NoScratch *scratch, int column, int ctu) {
    (void)scratch;
    (void)column;
    for (int index = ctu * pass->slots + team.lane; index < (ctu + 1) * pass->slots;
         index += team.size)
        pass->picked[index] = (uint8_t)best_reference(&pass->tables, pass->direction, index);
}

BW_PASS(PickReferencesPass, pick_slot_references, 32, NoScratch)

BW_NAMESPACE_END
