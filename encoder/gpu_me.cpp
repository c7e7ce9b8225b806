// SPDX-License-Identifier: GPL-2.0-or-later
// Decides which parts of the graft an encode uses, and passes x265's calls on to them.
#include "gpu_me.h"

#include "frame.h"
#include "framedata.h"
#include "gpu_me_filter.h"
#include "gpu_me_hints.h"
#include "gpu_me_lookahead.h"
#include "picyuv.h"

#include <string>
#include <utility>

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

const char *obstacle_to_filter(const x265_param &param) {
    if (param.keyframeMax == 1)
        return "no picture is predicted from another";
    if (param.bLossless)
        return "lossless coding must keep the pictures as they are";
    if (param.bEnableTemporalFilter)
        return "mcstf filters the pictures already";
    if (!param.bCopyPicToFrame)
        return "without copy-pic the pictures are the caller's";
    if (param.numLayers > 1)
        return "layers have references of their own";
    if (param.interlaceMode)
        return "the pictures are fields";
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

void lower_mode(x265_param &param, int mode, const char *cause) {
    if (!cause || param.gpuMe <= mode)
        return;
    x265_log(&param, X265_LOG_WARNING, "gpu-me=%s becomes %s: %s\n", gpu_me_mode_name(param.gpuMe),
             gpu_me_mode_name(mode), cause);
    param.gpuMe = mode;
}

// The CPU back end is slower than x265's own search, so `auto` uses it only for the filter.
void do_without_gpu(x265_param &param, const std::string &cause) {
    lower_mode(param, X265_GPU_ME_OFF, cause.c_str());
    if (param.gpuMeFilter)
        x265_log(&param, X265_LOG_WARNING, "gpu-me-filter runs on the CPU: %s\n", cause.c_str());
}

} // namespace

struct GpuMe::Parts {
    explicit Parts(const x265_param &param) : engine(param) {}

    GpuMeEngine engine;
    std::optional<GpuMeHints> hints;
    std::optional<GpuMeLookahead> lookahead;
    std::optional<GpuMeFilter> filter;
};

GpuMe::~GpuMe() {
    delete parts_;
}

bool GpuMe::open(x265_param &param) {
    lower_mode(param, X265_GPU_ME_OFF, obstacle_to_hints(param));
    if (const char *obstacle = obstacle_to_filter(param); obstacle && param.gpuMeFilter) {
        x265_log(&param, X265_LOG_WARNING, "gpu-me-filter becomes 0: %s\n", obstacle);
        param.gpuMeFilter = 0;
    }
    const auto is_wanted = [&] { return param.gpuMe != X265_GPU_ME_OFF || param.gpuMeFilter; };
    std::unique_ptr<Parts> parts;
    try {
        const bool seeks_gpu = is_wanted() && strcmp(param.gpuMeBackend, "auto") == 0;
        const std::string absence = seeks_gpu ? why_no_gpu() : "";
        if (!absence.empty())
            do_without_gpu(param, absence);
        if (!is_wanted())
            return true;
        parts = std::make_unique<Parts>(param);
        if (seeks_gpu && absence.empty() && !parts->engine.device().is_gpu)
            do_without_gpu(param, "the GPU could not be started");
        if (param.gpuMe != X265_GPU_ME_OFF) {
            parts->hints.emplace(parts->engine);
            parts->lookahead.emplace(parts->engine, param);
        }
    } catch (const std::exception &error) {
        x265_log(&param, X265_LOG_ERROR, "gpu-me: %s\n", error.what());
        return false;
    }
    if (!is_wanted())
        return true;
    if (param.gpuMeFilter)
        parts->filter.emplace(parts->engine, param);
    lower_mode(param, X265_GPU_ME_VECTORS, obstacle_to_pruning(param));
    if (param.gpuMeHaste && param.gpuMe != X265_GPU_ME_PRUNE)
        x265_log(&param, X265_LOG_WARNING, "gpu-me-haste has no effect without gpu-me=prune\n");
    const bw_device_info &device = parts->engine.device();
    x265_log(&param, X265_LOG_INFO, "gpu-me / backend                    : %s / %s (%s)\n",
             gpu_me_mode_name(param.gpuMe), device.backend, device.name);
    parts_ = parts.release();
    return true;
}

void GpuMe::receive(const Frame &frame) {
    if (looks_ahead())
        parts_->lookahead->receive(frame);
    if (parts_ && parts_->filter)
        parts_->filter->receive(frame);
}

void GpuMe::dispatch(const Frame &frame) {
    if (!parts_)
        return;
    if (parts_->lookahead)
        parts_->lookahead->forget_before(frame);
    if (parts_->hints)
        parts_->hints->forget_unused();
    const bool will_change = parts_->filter && parts_->filter->dispatch(frame);
    if (parts_->hints && !will_change)
        parts_->hints->upload(frame);
}

bool GpuMe::looks_ahead() const {
    return parts_ && parts_->lookahead;
}

bool GpuMe::estimate_cost(Lowres *const *frames, int p0, int p1, int b) {
    return looks_ahead() && parts_->lookahead->estimate(*frames[p0], *frames[b], *frames[p1]);
}

void GpuMe::await_references(const Frame &frame) {
    if (parts_ && parts_->filter)
        parts_->filter->await_references(frame);
}

void GpuMe::request(Frame &frame, FrameHints &hints) {
    bw_hints_destroy(std::exchange(hints.handle, nullptr));
    hints.is_filtered = false;
    hints.typical_cost = 0;
    if (!parts_)
        return;
    if (parts_->filter) {
        parts_->filter->filter(frame, hints, [&] {
            if (parts_->hints)
                parts_->hints->upload(frame);
        });
    }
    if (parts_->hints)
        parts_->hints->request(frame, hints);
}

void GpuMe::await(const Frame &frame, FrameHints &hints) {
    if (hints.handle)
        parts_->hints->await(frame, hints);
    // An I slice needs no hints. Zones and reconfiguration give a frame parameters of its own.
    hints.prunes =
        parts_ && parts_->hints && frame.m_param->gpuMe == X265_GPU_ME_PRUNE &&
        !obstacle_to_pruning(*frame.m_param) &&
        (hints.handle || (frame.m_encData->m_slice->isIntra() && !parts_->engine.has_failed()));
}

void GpuMe::print_summary() const {
    if (!parts_)
        return;
    if (parts_->hints)
        x265_log(nullptr, X265_LOG_INFO,
                 "gpu-me: hints for %d of %d P and B pictures; x265's threads spent %.3f s of CPU "
                 "time in blockwarp\n",
                 parts_->hints->delivered(), parts_->hints->requested(), parts_->engine.seconds());
    if (parts_->filter)
        parts_->filter->print_summary();
}

FrameHints::~FrameHints() {
    bw_hints_destroy(handle);
    if (unfiltered)
        unfiltered->destroy();
    delete unfiltered;
}

} // namespace X265_NS
