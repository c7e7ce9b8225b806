// Decides which neighbours may be mixed with the current frame. There is one item.
#pragma once

#include "runtime/pass.h"
#include "temporal/layers/layers.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct AdmitPass {
    Grid grid;
    int earlier, count;
    int least_cut_score;
    // For each layer, between it and the next frame towards the current one.
    BW_GLOBAL const int32_t *cut_scores[kMaxLayers];
    BW_GLOBAL const int32_t *repeats[kMaxLayers];
    BW_GLOBAL Admission *admission; // Out.
} AdmitPass;

BW_KERNEL void admit_layers(const AdmitPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int item_x, int item_y) {
    (void)team;
    (void)scratch;
    (void)item_x;
    (void)item_y;
    int before = -1, after = -1;
    bool is_cut_off = false;
    for (int layer = 0; layer < pass->count; ++layer) {
        is_cut_off = (is_cut_off && layer != pass->earlier) ||
                     *pass->cut_scores[layer] >= pass->least_cut_score;
        const bool is_usable = !is_cut_off && !*pass->repeats[layer];
        pass->admission->is_usable[layer] = is_usable;
        if (is_usable && layer < pass->earlier && before < 0)
            before = layer;
        if (is_usable && layer >= pass->earlier && after < 0)
            after = layer;
    }
    pass->admission->nearest[0] = before < 0 ? after : before;
    pass->admission->nearest[1] = after < 0 ? before : after;
}

BW_PASS(AdmitPass, admit_layers, 1, NoScratch)

BW_NAMESPACE_END
