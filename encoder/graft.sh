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
    '    int  gpuMe;' \
    '    int  gpuMeDevice;' \
    '    char gpuMeBackend[16];'
save

edit common/param.cpp
after '#include "param.h"' '#include "gpu_me.h"'
after 'param->bConfigRCFrame = 0;' '    strcpy(param->gpuMeBackend, "auto");'
after 'OPT("frame-rc")' \
    '        OPT("gpu-me") bError |= !gpu_me_parse(*p, name, value);' \
    '        OPT2("gpu-me-backend", "gpu-me-device") bError |= !gpu_me_parse(*p, name, value);'
before 'CHECK(param->searchRange < 0,' \
    '    CHECK(!gpu_me_mode_name(param->gpuMe), "gpu-me must be off, vectors or prune");'
after 'BOOL(p->bConfigRCFrame,' \
    '    if (p->gpuMe) s += snprintf(s, bufSize - (s - buf), " gpu-me=%s", gpu_me_mode_name(p->gpuMe));'
after 'dst->bConfigRCFrame =' \
    '    dst->gpuMe = src->gpuMe;' \
    '    dst->gpuMeDevice = src->gpuMeDevice;' \
    '    memmove(dst->gpuMeBackend, src->gpuMeBackend, sizeof(dst->gpuMeBackend));'
save

edit x265cli.h
after '{ "merange",' \
    '    { "gpu-me",         required_argument, NULL, 0 },' \
    '    { "gpu-me-backend", required_argument, NULL, 0 },' \
    '    { "gpu-me-device",  required_argument, NULL, 0 },'
save

edit x265cli.cpp
after '--merange <integer>' \
    '        H0("   --gpu-me <string>             Search on a GPU: off, vectors, or prune (also skips unlikely modes). Default off\n");' \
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
before 'Allow FrameEncoder::compressFrame() to start' '            m_gpuMe.upload(*frameEnc[0]);'
seek 'void Encoder::printSummary()'
after 'return;' '    m_gpuMe.print_summary();'
save

edit encoder/frameencoder.h
before 'm_enable;' '    FrameHints               m_hints;'
save

edit encoder/frameencoder.cpp
after 'slice->m_sliceQp = x265_clip3(' '    m_top->m_gpuMe.request(*m_frame[layer], m_hints);'
before 'Analyze CTU rows' '    m_top->m_gpuMe.await(m_hints);'
before 'Initialize restrict on MV range' '    tld.analysis.m_hints = &m_hints;'
save

# In a picture one CTU wide, x265 leaves two corners of a reference's margin unfilled, and a vector
# into them decodes differently. `off` keeps that, as it keeps all of x265's bits.

edit encoder/framefilter.cpp
before 'First column need extension left' \
    '    if (m_frameFilter->m_numCols == 1 && m_frameFilter->m_param->gpuMe) { copySizeY += lumaMarginX; copySizeC += chromaMarginX; }'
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

edit encoder/analysis.h
after 'm_modeDepth[NUM_CU_DEPTH];' '    CuTrials* m_trials[NUM_CU_DEPTH];'
save

trials='        CuTrials trials(*this, parentCTU, cuGeom);'
gate_split() {
    before 'Step 2. Evaluate each' '        if (mightSplit && !skipRecursion) skipRecursion = !trials.split();'
}
gate_intra() {
    before 'if (!m_param->limitReferences || splitIntra)' '                    if (!trials.intra()) {} else'
    ((++cursor))
}
gate_inter() {
    after 'setPredModeSubParts(MODE_INTER);' \
        '    if (m_trials[cuGeom.depth] && !m_trials[cuGeom.depth]->inter(interMode, partSize)) return;'
}

edit encoder/analysis.cpp
after 'm_bHD = false;' '    memset(m_trials, 0, sizeof(m_trials));'

seek 'SplitData Analysis::compressInterCU_rd0_4('
after 'uint32_t minDepth = topSkipMinDepth(' "$trials" '        if (!trials.whole()) minDepth = depth + 1;'
gate_split
before 'Step 3. Evaluate ME' '        skipModes = skipModes || !trials.beyond_merge();'
gate_intra
gate_intra

seek 'SplitData Analysis::compressInterCU_rd5_6('
after 'bool mightNotSplit =' "$trials" '        mightNotSplit &= trials.whole();'
gate_split
gate_intra
before 'if (cuGeom.log2CUSize == 3 &&' '                        if (!trials.intra_quarters()) {} else'

seek 'void Analysis::checkInter_rd0_4('
gate_inter
seek 'void Analysis::checkInter_rd5_6('
gate_inter
seek 'void Analysis::checkBidir2Nx2N('
before 'const Yuv& fencYuv =' \
    '    if (m_trials[cuGeom.depth] && !m_trials[cuGeom.depth]->both_lists(bidir2Nx2N)) return;'
after 'bool bTryZero =' '    bTryZero &= tries_zero_pair();'
save
