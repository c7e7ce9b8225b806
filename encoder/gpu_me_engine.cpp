// SPDX-License-Identifier: GPL-2.0-or-later
#include "gpu_me_engine.h"

#include "picyuv.h"

#include <ctime>
#include <string>

namespace X265_NS {
namespace {

// A CPU back end keeps to the threads that `pools` allows, where that is a plain count.
std::string engine_options(const x265_param &param) {
    const std::string pools = param.numaPools;
    const bool is_count = !pools.empty() && pools.size() < 4 &&
                          pools.find_first_not_of("0123456789") == std::string::npos;
    const int threads = pools == "none" ? 1 : is_count ? std::stoi(pools) : 0;
    return "goal=coding:backend=" + std::string(param.gpuMeBackend) +
           ":device=" + std::to_string(param.gpuMeDevice) + ":threads=" + std::to_string(threads);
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

bw_image image_of(const PicYuv &picture) {
    bw_image image{};
    image.size = sizeof image;
    image.width = static_cast<int32_t>(picture.m_picWidth);
    image.height = static_cast<int32_t>(picture.m_picHeight);
    image.bit_depth = X265_DEPTH;
    static_assert(X265_CSP_I400 == BW_FORMAT_GRAY && X265_CSP_I420 == BW_FORMAT_YUV420 &&
                  X265_CSP_I422 == BW_FORMAT_YUV422 && X265_CSP_I444 == BW_FORMAT_YUV444);
    image.format = static_cast<bw_format>(picture.m_picCsp);
    for (int plane = 0; plane < (image.format == BW_FORMAT_GRAY ? 1 : 3); ++plane) {
        image.planes[plane] = picture.m_picOrg[plane];
        image.strides[plane] =
            (plane == 0 ? picture.m_stride : picture.m_strideC) * intptr_t{sizeof(pixel)};
    }
    return image;
}

GpuMeEngine::GpuMeEngine(const x265_param &param) : log_level_(param.logLevel) {
    const CpuTimer timer(nanoseconds_);
    estimator_.emplace(engine_options(param));
    device_.size = sizeof device_;
    blockwarp::check(bw_device_describe(bw_me_device(estimator_->get()), &device_));
}

bool GpuMeEngine::attempt(const std::function<void()> &work) {
    if (has_failed_)
        return false;
    const CpuTimer timer(nanoseconds_);
    try {
        work();
        return true;
    } catch (const std::exception &error) {
        if (!has_failed_.exchange(true) && log_level_ >= X265_LOG_WARNING)
            x265_log(nullptr, X265_LOG_WARNING,
                     "gpu-me: %s; x265 searches for itself from here on, and filters nothing\n",
                     error.what());
        return false;
    }
}

} // namespace X265_NS
