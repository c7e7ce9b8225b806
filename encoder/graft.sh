#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Adds gpu-me to an x265 4.1 source tree, whose CMake then needs pkg-config to find blockwarp.
# It only inserts lines. Running it again touches only what has changed.
# shellcheck disable=SC2016
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if [[ $# -ne 1 || ! -f $1/source/x265.h ]]; then
    echo "usage: $0 X265_SOURCE_TREE" >&2
    exit 2
fi
tree=$1
if ! grep -qs 'X265_BUILD 215)' "$tree/source/CMakeLists.txt"; then
    echo "$0: $tree is not x265 4.1, the one release that blockwarp supports" >&2
    exit 1
fi
source "$here/anchors.sh"
source "$here/cmake4.sh"

for source in "$here"/gpu_me*; do
    cmp -s "$source" "$tree/source/encoder/${source##*/}" || cp "$source" "$tree/source/encoder"
done

# The build.

edit CMakeLists.txt
allow_cmake_4
before 'add_subdirectory(encoder)' \
    'find_package(PkgConfig REQUIRED)' \
    'pkg_check_modules(BLOCKWARP REQUIRED blockwarp)' \
    'list(APPEND PLATFORM_LIBS ${BLOCKWARP_LINK_LIBRARIES})'
save

edit encoder/CMakeLists.txt
before 'add_library(encoder OBJECT' \
    'file(GLOB GPU_ME gpu_me*.cpp)' \
    'set_source_files_properties(${GPU_ME} PROPERTIES' \
    '    COMPILE_OPTIONS "-std=gnu++17;-fexceptions;-fno-fast-math;-Wno-shadow;${BLOCKWARP_CFLAGS}")'
after 'add_library(encoder OBJECT' '    ${GPU_ME}'
save

# The parameters.

edit x265.h
after 'isAbrLadderEnable;' \
    '' \
    '    /* Motion search by blockwarp, on a back end and device as it names them. */' \
    '#define X265_GPU_ME_OFF     0' \
    '#define X265_GPU_ME_VECTORS 1' \
    '#define X265_GPU_ME_PRUNE   2' \
    '#define X265_GPU_ME_FILTER_UNIT 100' \
    '    int     gpuMe;' \
    '    int     gpuMeDevice;' \
    '    char    gpuMeBackend[14];' \
    '    uint8_t gpuMeFilter; /* In hundredths. */' \
    '    int8_t  gpuMeHaste;'
save

edit common/param.cpp
after '#include "param.h"' '#include "gpu_me.h"'
after 'param->bConfigRCFrame = 0;' '    strcpy(param->gpuMeBackend, "auto");'
after 'OPT("frame-rc")' \
    '        OPT("gpu-me") bError |= !gpu_me_parse(*p, name, value);' \
    '        OPT2("gpu-me-filter", "gpu-me-haste") bError |= !gpu_me_parse(*p, name, value);' \
    '        OPT2("gpu-me-backend", "gpu-me-device") bError |= !gpu_me_parse(*p, name, value);'
before 'CHECK(param->searchRange < 0,' \
    '    CHECK(gpu_me_fault(*param) != NULL, gpu_me_fault(*param));'
after 'BOOL(p->bConfigRCFrame,' \
    '    s += gpu_me_describe(*p, s, bufSize - (s - buf));'
after 'dst->bConfigRCFrame =' \
    '    dst->gpuMe = src->gpuMe;' \
    '    dst->gpuMeDevice = src->gpuMeDevice;' \
    '    dst->gpuMeFilter = src->gpuMeFilter;' \
    '    dst->gpuMeHaste = src->gpuMeHaste;' \
    '    memmove(dst->gpuMeBackend, src->gpuMeBackend, sizeof(dst->gpuMeBackend));'
save

edit x265cli.h
after '{ "merange",' \
    '    { "gpu-me",         required_argument, NULL, 0 },' \
    '    { "gpu-me-filter",  required_argument, NULL, 0 },' \
    '    { "gpu-me-haste",   required_argument, NULL, 0 },' \
    '    { "gpu-me-backend", required_argument, NULL, 0 },' \
    '    { "gpu-me-device",  required_argument, NULL, 0 },'
save

edit x265cli.cpp
after '--merange <integer>' \
    '        H0("   --gpu-me <string>             Search on a GPU: off, vectors, or prune (also skips unlikely modes). Default off\n");' \
    '        H0("   --gpu-me-filter <float>       Strength of a temporal filter on reference pictures, 0 to 2. Default 0\n");' \
    '        H0("   --gpu-me-haste <integer>      Under prune, -8 (smaller) to 8 (faster). Default 0\n");' \
    '        H0("   --gpu-me-backend <string>     Back end for gpu-me, as `blockwarp devices` names it. Default auto\n");' \
    '        H0("   --gpu-me-device <integer>     Device within that back end. Default 0\n");'
save

# A refused encode may end before the main thread has begun to wait for it, and would then exit 0.

edit x265.cpp
before 'abrEnc->destroy();' \
    '    for (uint8_t idx = 0; idx < numEncodes && !ret; idx++)' \
    '        ret = abrEnc->m_passEnc[idx]->m_ret;'
save

# Pictures go up, and hints come back.

edit encoder/api.cpp
before 'encoder->create();' '    if (!encoder->m_gpuMe.open(*param)) goto fail;'
save

edit encoder/encoder.h
after '#include "common.h"' '#include "gpu_me.h"'
after 'm_dpb;' '    GpuMe              m_gpuMe;'
save

edit encoder/encoder.cpp
after 'm_lookahead = new Lookahead(' '    m_lookahead->m_gpuMe = &m_gpuMe;'
before 'm_lookahead->addPicture(*inFrame[0], sliceType);' '        m_gpuMe.receive(*inFrame[0]);'
before 'Allow FrameEncoder::compressFrame() to start' '            m_gpuMe.dispatch(*frameEnc[0]);'
seek 'void Encoder::printSummary()'
after 'return;' '    m_gpuMe.print_summary();'
save

edit encoder/frameencoder.h
before 'm_enable;' '    FrameHints               m_hints;'
save

edit encoder/frameencoder.cpp
before 'Weighted Prediction parameters estimation' '    m_top->m_gpuMe.await_references(*m_frame[layer]);'
after 'slice->m_sliceQp = x265_clip3(' '    m_top->m_gpuMe.request(*m_frame[layer], m_hints);'
before 'Analyze CTU rows' '    m_top->m_gpuMe.await(*m_frame[layer], m_hints);'
before 'Initialize restrict on MV range' \
    '    tld.analysis.m_hints = &m_hints;' \
    '    tld.analysis.m_quant.m_prunes = m_hints.prunes && !m_param->scalingLists[0] && !m_nr;'
save

edit encoder/slicetype.h
after '#include "common.h"' '#include "gpu_me.h"'
after 'm_bBatchMotionSearch;' '    GpuMe*        m_gpuMe;'
save

# x265 works costs out in batches only to keep its threads busy.
edit encoder/slicetype.cpp
before 'if (m_bBatchMotionSearch)' '    if (m_gpuMe->looks_ahead()) {} else'
seek 'int64_t CostEstimateGroup::estimateFrameCost('
before 'bool bDoSearch[2];' '      if (!m_lookahead.m_gpuMe->estimate_cost(m_frames, p0, p1, b)) {'
seek 'estimateCUCost(tld, cuX, cuY, p0, p1, b, bDoSearch, lastRow, -1, 0);'
before 'score = fenc->costEst[b - p0][p1 - b];' '      }'
save

# In a picture one CTU wide, x265 leaves two corners of a reference's margin unfilled, and a vector
# into them decodes differently. `off` keeps that, as it keeps all of x265's bits.

edit encoder/framefilter.cpp
before 'First column need extension left' \
    '    if (m_frameFilter->m_numCols == 1 && m_frameFilter->m_param->gpuMe) { copySizeY += lumaMarginX; copySizeC += chromaMarginX; }'

# PSNR and SSIM are measured against the unfiltered source.
seek 'if (m_param->bEnablePsnr)'
after 'PicYuv* fencPic =' '        fencPic = m_frameEncoder->m_hints.source_of(fencPic);'
after 'pixel *fenc =' '        fenc = m_frameEncoder->m_hints.source_of(m_frame->m_fencPic)->m_picOrg[0];'
save

# The search.

edit encoder/motion.h
after 'int subpelCompare(' '    int hinted_satd(ReferencePlanes* planes, const MV& vector);'
save

edit encoder/search.h
after '#include "motion.h"' '#include "gpu_me.h"'
after 'm_vertRestriction;' \
    '    const FrameHints* m_hints;' \
    '    bool is_hinted() const { return m_hints && m_hints->handle; }' \
    '    bool tries_zero_pair() const;' \
    '    static bool repeats_a_candidate(const MVField (*fields)[2], const uint8_t* lists, uint32_t index);' \
    '    void search_hinted(Mode& mode, const CUGeom& geometry, int part, uint32_t limit, uint32_t merge_cost);'
save

edit encoder/search.cpp
after 'm_numLayers = 0;' '    m_hints = NULL;'
seek 'void Search::predInterSearch('
after 'm_me.setSourcePU(' '        if (is_hinted()) m_me.bChromaSATD = false;'
before 'else if (m_param->bDistributeMotionEstimation)' \
    '        else if (is_hinted()) { search_hinted(interMode, cuGeom, puIdx, refMasks[puIdx], mrgCost); bDoUnidir = false; }'
after 'bool bTryZero =' '            bTryZero &= tries_zero_pair();'
save

# The pruning.

edit common/quant.h
after 'm_frameNr;' \
    '    bool               m_prunes;' \
    '    bool is_faint(uint32_t log2_size, TextType plane) const;'
save

edit common/quant.cpp
after 'm_frameNr      = NULL;' '    m_prunes       = false;'
before 'NOTE: if RDOQ is disabled globally' \
    '        if (m_prunes && m_rdoqLevel && is_faint(log2TrSize, ttype)) return 0;'
save

edit encoder/analysis.h
after '#include "search.h"' '#include "gpu_me_trials.h"'
after 'm_modeDepth[NUM_CU_DEPTH];' '    CuTrials* m_trials[NUM_CU_DEPTH];'
save

trials='        CuTrials trials(*this, parentCTU, cuGeom, qp);'
gate_split() {
    before 'Step 2. Evaluate each' '        if (mightSplit) skipRecursion = !trials.split(!skipRecursion);'
}
gate_intra() {
    after 'if (!m_param->limitReferences || splitIntra)' '                    if (!trials.intra()) {} else'
}
gate_intra_quarters() {
    before 'if (cuGeom.log2CUSize == 3 &&' '                        if (!trials.intra_quarters()) {} else'
}
gate_inter() {
    after 'setPredModeSubParts(MODE_INTER);' \
        '    if (m_trials[cuGeom.depth] && !m_trials[cuGeom.depth]->inter(interMode, partSize)) return;'
}

edit encoder/analysis.cpp
after 'm_bHD = false;' '    memset(m_trials, 0, sizeof(m_trials));'

seek 'uint64_t Analysis::compressIntraCU('
after 'bool mightNotSplit =' "$trials"
before 'else if (cuGeom.log2CUSize != MAX_LOG2_CU_SIZE' \
    '    else if (cuGeom.log2CUSize != MAX_LOG2_CU_SIZE && !trials.whole()) {}'
gate_intra_quarters
after 'mightSplit &= !(bAlreadyDecided' '    mightSplit = mightSplit && trials.split();'

seek 'SplitData Analysis::compressInterCU_rd0_4('
after 'uint32_t minDepth = topSkipMinDepth(' "$trials" \
    '        if (trials.prunes()) minDepth = depth + !trials.whole(depth >= minDepth);'
gate_split
before 'Step 3. Evaluate ME' '        if (depth >= minDepth) skipModes = !trials.beyond_merge(!skipModes);'
before 'encodeResAndCalcRdInterCU(*bestInter, cuGeom);' '                      if (trials.code_inter(*bestInter)) {'
after 'checkBestMode(*bestInter, depth);' '                      }'
after 'md.pred[PRED_BIDIR].sa8dCost * 16 <=' '                        if (trials.code_both_lists())'
after 'if ((bTryIntra && md.bestMode->cu.getQtRootCbf(0)) ||' '                        (bTryIntra && trials.prunes()) ||'
gate_intra
after 'checkIntraInInter(' '                          if (trials.code_intra()) {'
after 'checkBestMode(md.pred[PRED_INTRA], depth);' '                          }'

seek 'SplitData Analysis::compressInterCU_rd5_6('
after 'bool mightNotSplit =' "$trials" '        mightNotSplit &= trials.whole();'
gate_split
gate_intra
gate_intra_quarters

seek 'void Analysis::checkMerge2Nx2N_rd0_4('
before 'tempPred->cu.m_mvpIdx[0][0] = (uint8_t)i;' \
    '        if (is_hinted() && repeats_a_candidate(candMvField, candDir, i)) continue;'
before 'Encode with residual' \
    '      if (m_trials[depth] && !m_trials[depth]->merge_residual(*bestPred)) md.bestMode = bestPred; else {'
after 'md.bestMode = tempPred->rdCost <' '      }'

seek 'void Analysis::checkInter_rd0_4('
gate_inter
seek 'void Analysis::checkInter_rd5_6('
gate_inter
seek 'void Analysis::checkBidir2Nx2N('
before 'const Yuv& fencYuv =' \
    '    if (m_trials[cuGeom.depth] && !m_trials[cuGeom.depth]->both_lists(bidir2Nx2N)) return;'
after 'bool bTryZero =' '    bTryZero &= tries_zero_pair();'
save
