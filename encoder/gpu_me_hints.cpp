// SPDX-License-Identifier: GPL-2.0-or-later
#include "gpu_me_hints.h"

#include "cudata.h"
#include "frame.h"
#include "framedata.h"
#include "picyuv.h"
#include "slice.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace X265_NS {
namespace {

// What cutree or adaptive quantisation adds to the QP; empty if nothing.
std::vector<int8_t> qp_offsets_of(const Frame &frame) {
    const x265_param &param = *frame.m_param;
    const double *offsets = IS_REFERENCED((&frame)) && param.rc.cuTree
                                ? frame.m_lowres.qpCuTreeOffset
                                : frame.m_lowres.qpAqOffset;
    if (!offsets || param.rc.hevcAq || !frame.m_encData->m_slice->m_pps->bUseDQP)
        return {};
    const uint32_t side = param.rc.qgSize == 8 ? 8 : 16;
    const uint32_t columns = (frame.m_fencPic->m_picWidth + side - 1) / side;
    std::vector<int8_t> rounded;
    for (uint32_t y = 0; y < frame.m_fencPic->m_picHeight; y += BW_QP_BLOCK_SIZE)
        for (uint32_t x = 0; x < frame.m_fencPic->m_picWidth; x += BW_QP_BLOCK_SIZE)
            rounded.push_back(static_cast<int8_t>(
                std::lround(std::clamp(offsets[y / side * columns + x / side], -51.0, 51.0))));
    return rounded;
}

uint32_t typical_cost(const bw_hints *hints, const PicYuv &picture) {
    constexpr int kSide = 32;
    uint64_t sum = 0, tiles = 0;
    for (int y = 0; y < static_cast<int>(picture.m_picHeight); y += kSide) {
        for (int x = 0; x < static_cast<int>(picture.m_picWidth); x += kSide) {
            if (const bw_cu_hint *cu = bw_hints_cu(hints, x, y, kSide)) {
                sum += std::min(cu->inter_cost, cu->intra_cost);
                tiles += kSide * kSide / 64;
            }
        }
    }
    return static_cast<uint32_t>(sum / std::max<uint64_t>(tiles, 1));
}

} // namespace

void GpuMeHints::upload(const Frame &frame) {
    engine_.attempt([&] {
        blockwarp::Picture picture = engine_.estimator().prepare(image_of(*frame.m_fencPic));
        const std::scoped_lock lock(mutex_);
        pictures_.insert_or_assign(&frame, std::move(picture));
    });
}

void GpuMeHints::forget_unused() {
    const std::scoped_lock lock(mutex_);
    // x265 clears a frame's m_encData once nothing refers to the frame.
    for (auto entry = pictures_.begin(); entry != pictures_.end();)
        entry = entry->first->m_encData ? std::next(entry) : pictures_.erase(entry);
}

void GpuMeHints::request(const Frame &frame, FrameHints &hints) {
    const Slice &slice = *frame.m_encData->m_slice;
    if (slice.isIntra())
        return;
    ++requested_;
    engine_.attempt([&] {
        const std::vector<int8_t> qp_offsets = qp_offsets_of(frame);
        bw_hint_request request{};
        request.size = sizeof request;
        request.current = picture_of(frame);
        for (int list = 0; list < (slice.isInterB() ? 2 : 1); ++list) {
            request.list_lengths[list] = slice.m_numRefIdx[list];
            for (int ref_idx = 0; ref_idx < slice.m_numRefIdx[list]; ++ref_idx)
                request.lists[list][ref_idx] = reference_of(slice, list, ref_idx);
        }
        request.qp = std::max(slice.m_sliceQp, 0);
        request.qp_offsets = qp_offsets.empty() ? nullptr : qp_offsets.data();
        request.square_only = !frame.m_param->bEnableRectInter;
        request.full_rdo = frame.m_param->rdLevel >= 5;
        blockwarp::check(bw_me_request_hints(engine_.estimator().get(), &request, &hints.handle));
    });
}

void GpuMeHints::await(const Frame &frame, FrameHints &hints) {
    if (engine_.attempt([&] { blockwarp::check(bw_hints_wait(hints.handle)); })) {
        ++delivered_;
        hints.typical_cost = typical_cost(hints.handle, *frame.m_fencPic);
    } else {
        bw_hints_destroy(std::exchange(hints.handle, nullptr));
    }
}

const bw_picture *GpuMeHints::picture_of(const Frame &frame) {
    const std::scoped_lock lock(mutex_);
    return pictures_.at(&frame).get();
}

bw_hint_reference GpuMeHints::reference_of(const Slice &slice, int list, int ref_idx) {
    bw_hint_reference reference{picture_of(*slice.m_refFrameList[list][ref_idx]), 0, 0};
    if (slice.m_mref[list][ref_idx].isWeighted) {
        const WeightParam &luma = slice.m_weightPredTable[list][ref_idx][0];
        reference.weight_change = luma.inputWeight * (128 >> luma.log2WeightDenom) - 128;
        reference.offset = luma.inputOffset;
    }
    return reference;
}

const bw_cu_hint *FrameHints::of_cu(const CUData &ctu, const CUGeom &geometry) const {
    return bw_hints_cu(handle, static_cast<int>(ctu.m_cuPelX + g_zscanToPelX[geometry.absPartIdx]),
                       static_cast<int>(ctu.m_cuPelY + g_zscanToPelY[geometry.absPartIdx]),
                       1 << geometry.log2CUSize);
}

} // namespace X265_NS
