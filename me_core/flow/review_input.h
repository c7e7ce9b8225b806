// What the two steps of ReviewPass read and write.
#pragma once

#include "me_core/flow/flow.h"
#include "me_core/flow/tone.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct Review {
    LevelPair pair, half_size;
    // Of the current picture. A small one lacks the last.
    Level quarter_size, eighth_size, sixteenth_size;
    BW_GLOBAL const ToneCurve *curve; // The current picture's.
    Flow source, target;
    BW_GLOBAL const DominantMotion *dominant;
    BW_GLOBAL const uint32_t *evidence;
} Review;

BW_NAMESPACE_END
