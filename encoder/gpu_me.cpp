// SPDX-License-Identifier: GPL-2.0-or-later
// Starts the engine, uploads x265's pictures and turns each slice into a request for hints.
#include "gpu_me.h"

#include "analysis.h"
#include "frame.h"
#include "framedata.h"
#include "picyuv.h"
#include "slice.h"

#include <blockwarp/blockwarp.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <ctime>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace X265_NS {
namespace {

// The setting, if any, under which x265 does not search for motion in its usual way.
const char *obstacle_to_hints(const x265_param &param) {
    if (param.keyframeMax == 1)
        return "every picture is intra";
    if (param.analysisLoad[0] || param.bAnalysisType || param.bCTUInfo)
        return "analysis is loaded from elsewhere";
    if (param.analysisMultiPassRefine && param.rc.bStatRead)
        return "multi-pass-opt-analysis reuses the first pass's vectors";
    if (param.bDistributeModeAnalysis)
        return "pmode is on";
    if (param.numLayers > 1 || param.bEnableSCC)
        return "layers and screen content coding have references of their own";
    return nullptr;
}

const char *obstacle_to_pruning(const x265_param &param) {
    if (param.bLossless)
        return "lossless coding has no QP to weigh costs by";
    if (param.rdLevel < 3)
        return "the policy is for rd 3 and above, as from preset medium";
    if (param.maxSlices > 1 && param.frameNumThreads != 1)
        return "slices under frame threads forbid vectors that the hints count on";
    return nullptr;
}

// Empty if there is a usable GPU.
std::string why_no_gpu() {
    std::string cause = "there is no GPU";
    for (const bw_device_info &device : blockwarp::devices()) {
        if (!device.usable)
            cause += std::string(" (") + device.detail + ")";
        else if (device.is_gpu)
            return {};
    }
    return cause;
}

// A CPU back end keeps to the threads that `pools` allows, where that is a plain count.
std::string engine_options(const x265_param &param) {
    const std::string pools = param.numaPools;
    const bool is_count = !pools.empty() && pools.size() < 4 &&
                          pools.find_first_not_of("0123456789") == std::string::npos;
    const int threads = pools == "none" ? 1 : is_count ? std::stoi(pools) : 0;
    return "goal=coding:backend=" + std::string(param.gpuMeBackend) +
           ":device=" + std::to_string(param.gpuMeDevice) + ":threads=" + std::to_string(threads);
}

bw_image luma_of(const PicYuv &picture) {
    bw_image image{};
    image.size = sizeof image;
    image.width = static_cast<int32_t>(picture.m_picWidth);
    image.height = static_cast<int32_t>(picture.m_picHeight);
    image.bit_depth = X265_DEPTH;
    image.planes[0] = picture.m_picOrg[0];
    image.strides[0] = picture.m_stride * static_cast<intptr_t>(sizeof(pixel));
    return image;
}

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

// Adds the CPU time that this thread spends in a scope to a sum.
class CpuTimer {
public:
    explicit CpuTimer(std::atomic<int64_t> &sum_ns) : sum_ns_(sum_ns), start_ns_(now_ns()) {}
    ~CpuTimer() { sum_ns_ += now_ns() - start_ns_; }

private:
    static int64_t now_ns() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * int64_t{1'000'000'000} + time.tv_nsec;
    }

    std::atomic<int64_t> &sum_ns_;
    int64_t start_ns_;
};

} // namespace

class GpuMe::Session {
public:
    // Throws if the back end or device is not there.
    explicit Session(const x265_param &param) : log_level_(param.logLevel) {
        const CpuTimer timer(library_ns_);
        engine_.emplace(engine_options(param));
        device_.size = sizeof device_;
        blockwarp::check(bw_device_describe(bw_me_device(engine_->get()), &device_));
    }

    [[nodiscard]] const bw_device_info &device() const { return device_; }

    void upload(const Frame &frame) {
        attempt([&] {
            blockwarp::Picture picture = engine_->prepare(luma_of(*frame.m_fencPic));
            const std::scoped_lock lock(pictures_mutex_);
            // x265 clears a frame's m_encData once nothing refers to the frame.
            for (auto entry = pictures_.begin(); entry != pictures_.end();)
                entry = entry->first->m_encData ? std::next(entry) : pictures_.erase(entry);
            pictures_.insert_or_assign(&frame, std::move(picture));
        });
    }

    void request(const Frame &frame, FrameHints &hints) {
        const Slice &slice = *frame.m_encData->m_slice;
        if (slice.isIntra())
            return;
        ++inter_pictures_;
        attempt([&] {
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
            blockwarp::check(bw_me_request_hints(engine_->get(), &request, &hints.handle));
            // Zones and reconfiguration give a frame parameters of its own.
            hints.prunes =
                frame.m_param->gpuMe == X265_GPU_ME_PRUNE && !obstacle_to_pruning(*frame.m_param);
        });
    }

    void await(FrameHints &hints) {
        if (attempt([&] { blockwarp::check(bw_hints_wait(hints.handle)); }))
            ++hinted_pictures_;
        else
            hints.clear();
    }

    void print_summary() const {
        x265_log(nullptr, X265_LOG_INFO,
                 "gpu-me: hints for %d of %d P and B pictures; x265's threads spent %.3f s of CPU "
                 "time in blockwarp\n",
                 hinted_pictures_.load(), inter_pictures_.load(),
                 static_cast<double>(library_ns_) / 1e9);
    }

private:
    template <class Work>
    bool attempt(Work work) {
        if (failed_)
            return false;
        const CpuTimer timer(library_ns_);
        try {
            work();
            return true;
        } catch (const std::exception &error) {
            if (!failed_.exchange(true) && log_level_ >= X265_LOG_WARNING)
                x265_log(nullptr, X265_LOG_WARNING,
                         "gpu-me: %s; x265 searches for itself from here on\n", error.what());
            return false;
        }
    }

    const bw_picture *picture_of(const Frame &frame) {
        const std::scoped_lock lock(pictures_mutex_);
        return pictures_.at(&frame).get();
    }

    bw_hint_reference reference_of(const Slice &slice, int list, int ref_idx) {
        bw_hint_reference reference{picture_of(*slice.m_refFrameList[list][ref_idx]), 0, 0};
        if (slice.m_mref[list][ref_idx].isWeighted) {
            const WeightParam &luma = slice.m_weightPredTable[list][ref_idx][0];
            reference.weight_change = luma.inputWeight * (128 >> luma.log2WeightDenom) - 128;
            reference.offset = luma.inputOffset;
        }
        return reference;
    }

    int log_level_;
    std::optional<blockwarp::MotionEstimator> engine_;
    bw_device_info device_{};

    std::mutex pictures_mutex_;
    std::map<const Frame *, blockwarp::Picture> pictures_;

    std::atomic<bool> failed_ = false;
    std::atomic<int> inter_pictures_ = 0, hinted_pictures_ = 0;
    std::atomic<int64_t> library_ns_ = 0;
};

GpuMe::~GpuMe() {
    delete session_;
}

bool GpuMe::open(x265_param &param) {
    const auto lower_to = [&](int mode, const std::string &cause) {
        x265_log(&param, X265_LOG_WARNING, "gpu-me=%s becomes %s: %s\n",
                 gpu_me_mode_name(param.gpuMe), gpu_me_mode_name(mode), cause.c_str());
        param.gpuMe = mode;
        return true;
    };
    if (param.gpuMe == X265_GPU_ME_OFF)
        return true;
    if (const char *obstacle = obstacle_to_hints(param))
        return lower_to(X265_GPU_ME_OFF, obstacle);

    // The CPU back end is slower than x265's own search, so `auto` never uses it.
    const bool needs_gpu = strcmp(param.gpuMeBackend, "auto") == 0;
    std::unique_ptr<Session> session;
    try {
        if (const std::string cause = needs_gpu ? why_no_gpu() : ""; !cause.empty())
            return lower_to(X265_GPU_ME_OFF, cause);
        session = std::make_unique<Session>(param);
    } catch (const std::exception &error) {
        x265_log(&param, X265_LOG_ERROR, "gpu-me: %s\n", error.what());
        return false;
    }
    const bw_device_info &device = session->device();
    if (needs_gpu && !device.is_gpu)
        return lower_to(X265_GPU_ME_OFF, "the GPU could not be started");
    if (const char *obstacle = obstacle_to_pruning(param);
        obstacle && param.gpuMe == X265_GPU_ME_PRUNE)
        lower_to(X265_GPU_ME_VECTORS, obstacle);
    x265_log(&param, X265_LOG_INFO, "gpu-me / backend                    : %s / %s (%s)\n",
             gpu_me_mode_name(param.gpuMe), device.backend, device.name);
    session_ = session.release();
    return true;
}

void GpuMe::upload(const Frame &frame) {
    if (session_)
        session_->upload(frame);
}

void GpuMe::request(const Frame &frame, FrameHints &hints) {
    hints.clear();
    if (session_)
        session_->request(frame, hints);
}

void GpuMe::await(FrameHints &hints) {
    if (hints.handle)
        session_->await(hints);
}

void GpuMe::print_summary() const {
    if (session_)
        session_->print_summary();
}

void FrameHints::clear() {
    bw_hints_destroy(handle);
    handle = nullptr;
    prunes = false;
}

const bw_cu_hint *FrameHints::of_cu(const CUData &ctu, const CUGeom &geometry) const {
    return bw_hints_cu(handle, static_cast<int>(ctu.m_cuPelX + g_zscanToPelX[geometry.absPartIdx]),
                       static_cast<int>(ctu.m_cuPelY + g_zscanToPelY[geometry.absPartIdx]),
                       1 << geometry.log2CUSize);
}

const Mode *CuTrials::best() const {
    return analysis_.m_modeDepth[geometry_.depth].bestMode;
}

int CuTrials::findings() const {
    const Mode &quarters = analysis_.m_modeDepth[geometry_.depth].pred[Analysis::PRED_SPLIT];
    return (best()->cu.isSkipped(0) ? BW_FOUND_SKIP : 0) |
           (tries_split_ && quarters.rdCost < best()->rdCost ? BW_FOUND_SPLIT : 0);
}

} // namespace X265_NS
