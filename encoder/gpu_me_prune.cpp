// SPDX-License-Identifier: GPL-2.0-or-later
// Decides from a CU's hint which sizes, shapes and modes x265 tries.
#include "analysis.h"

#include <blockwarp/hints.h>

namespace X265_NS {

static_assert(int{SIZE_2NxN} == BW_PART_2NxN && int{SIZE_Nx2N} == BW_PART_Nx2N &&
              int{SIZE_2NxnU} == BW_PART_2NxnU && int{SIZE_nRx2N} == BW_PART_nRx2N);

CuTrials::CuTrials(Analysis &analysis, const CUData &ctu, const CUGeom &geometry)
    : analysis_(analysis),
      geometry_(geometry),
      hint_(analysis.m_hints->prunes ? analysis.m_hints->of_cu(ctu, geometry) : nullptr),
      tries_split_(false),
      needs_inter_(false) {
    // With a large min-cu-size, the hint may say to split a CU that cannot be split.
    if (hint_ && !(hint_->trials[0] & BW_TRY_WHOLE) && (geometry.flags & CUGeom::LEAF))
        hint_ = nullptr;
    analysis.m_trials[geometry.depth] = this;
}

CuTrials::~CuTrials() {
    analysis_.m_trials[geometry_.depth] = nullptr;
}

// Until some mode has been coded, nothing is ruled out: there may be no usable merge candidate.
bool CuTrials::is_worth(int trial) {
    if (!hint_ || !best())
        return true;
    return hint_->trials[findings()] & trial;
}

bool CuTrials::whole() {
    return !hint_ || (hint_->trials[0] & BW_TRY_WHOLE);
}

bool CuTrials::split() {
    return tries_split_ = is_worth(BW_TRY_SPLIT);
}

// Below rd 5, x265 comes to every other mode by way of inter 2Nx2N.
bool CuTrials::beyond_merge() {
    return needs_inter_ = is_worth(BW_TRY_2Nx2N | BW_TRY_INTRA);
}

bool CuTrials::intra() {
    return is_worth(BW_TRY_INTRA);
}

bool CuTrials::intra_quarters() {
    return is_worth(BW_TRY_INTRA_NxN);
}

bool CuTrials::inter(Mode &mode, int part_size) {
    if ((part_size == SIZE_2Nx2N && needs_inter_) || is_worth(1 << part_size))
        return true;
    // A parent CU adds up its children's rdCost, so rdCost must stay plausible.
    mode.rdCost = best()->rdCost + 1;
    mode.sa8dCost = MAX_INT64;
    mode.bestME[0][0].cost = mode.bestME[0][1].cost = MAX_UINT;
    return false;
}

bool CuTrials::both_lists(Mode &mode) {
    if (is_worth(BW_TRY_BOTH_LISTS))
        return true;
    mode.rdCost = mode.sa8dCost = MAX_INT64;
    return false;
}

} // namespace X265_NS
