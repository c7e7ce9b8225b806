// SPDX-License-Identifier: GPL-2.0-or-later
#include "gpu_me_filter.h"

#include "frame.h"
#include "framedata.h"
#include "picyuv.h"
#include "slice.h"

#include <algorithm>
#include <new>

namespace X265_NS {
namespace {

void keep_unfiltered(const Frame &frame, FrameHints &hints) {
    const PicYuv &source = *frame.m_fencPic;
    if (!hints.unfiltered) {
        hints.unfiltered = new PicYuv;
        if (!hints.unfiltered->create(frame.m_param))
            throw std::bad_alloc();
        // The encoder owns these.
        hints.unfiltered->m_cuOffsetY = source.m_cuOffsetY;
        hints.unfiltered->m_cuOffsetC = source.m_cuOffsetC;
    }
    const bw_image from = image_of(source);
    for (int plane = 0; from.planes[plane]; ++plane) {
        const int rows = from.height >> (plane > 0 ? source.m_vChromaShift : 0);
        memcpy(hints.unfiltered->m_picOrg[plane], from.planes[plane], rows * from.strides[plane]);
    }
    hints.is_filtered = true;
}

} // namespace

GpuMeFilter::GpuMeFilter(GpuMeEngine &engine, const x265_param &param)
    : engine_(engine),
      strength_(static_cast<float>(param.gpuMeFilter) / X265_GPU_ME_FILTER_UNIT),
      measures_quality_(param.bEnablePsnr || param.bEnableSsim),
      longest_spacing_(param.bframes + 1) {}

void GpuMeFilter::receive(const Frame &frame) {
    not_uploaded_[frame.m_poc] = &frame;
    not_dispatched_.insert(frame.m_poc);
}

bool GpuMeFilter::dispatch(const Frame &frame) {
    const int first = frame.m_poc - BW_PREFILTER_RADIUS;
    const int last = frame.m_poc + BW_PREFILTER_RADIUS;
    // None of these has been dispatched before, so none has been filtered or recycled.
    while (!not_uploaded_.empty() && not_uploaded_.begin()->first <= last) {
        const auto next = not_uploaded_.extract(not_uploaded_.begin());
        engine_.attempt([&] {
            sources_[next.key()] = std::make_shared<blockwarp::Source>(
                engine_.estimator().keep_source(image_of(*next.mapped()->m_fencPic)));
        });
    }
    sources_.erase(sources_.begin(),
                   sources_.lower_bound(*not_dispatched_.begin() - BW_PREFILTER_RADIUS));
    not_dispatched_.erase(frame.m_poc);
    if (!IS_REFERENCED((&frame)))
        return false;

    Window window{};
    for (auto entry = sources_.lower_bound(first); entry != sources_.upper_bound(last); ++entry) {
        window.current += entry->first < frame.m_poc;
        window.sources.push_back(entry->second);
    }
    ++wanted_;
    const std::scoped_lock lock(mutex_);
    windows_[&frame] = std::move(window);
    return true;
}

void GpuMeFilter::await_references(const Frame &frame) {
    const Slice &slice = *frame.m_encData->m_slice;
    const int lists = slice.isIntra() ? 0 : slice.isInterB() ? 2 : 1;
    std::unique_lock lock(mutex_);
    for (int list = 0; list < lists; ++list)
        for (int i = 0; i < slice.m_numRefIdx[list]; ++i)
            has_filtered_.wait(lock,
                               [&] { return !windows_.count(slice.m_refFrameList[list][i]); });
}

void GpuMeFilter::filter(Frame &frame, FrameHints &hints, const std::function<void()> &then) {
    std::unique_lock lock(mutex_);
    const auto window = windows_.find(&frame);
    if (window == windows_.end())
        return;
    lock.unlock();
    filtered_ += engine_.attempt([&] {
        if (measures_quality_)
            keep_unfiltered(frame, hints);
        write_filtered(frame, window->second);
    });
    then();
    lock.lock();
    windows_.erase(window);
    has_filtered_.notify_all();
}

void GpuMeFilter::write_filtered(Frame &frame, const Window &window) {
    const Slice &slice = *frame.m_encData->m_slice;
    std::vector<const bw_source *> sources(window.sources.size());
    std::transform(window.sources.begin(), window.sources.end(), sources.begin(),
                   [](const Source &source) { return source->get(); });
    bw_prefilter prefilter{};
    prefilter.size = sizeof prefilter;
    prefilter.sources = sources.data();
    prefilter.source_count = static_cast<int32_t>(sources.size());
    prefilter.current = window.current;
    prefilter.type = slice.isIntra()    ? BW_PICTURE_I
                     : slice.isInterB() ? BW_PICTURE_B
                                        : BW_PICTURE_P;
    prefilter.spacing =
        slice.isIntra() ? longest_spacing_ : std::max(slice.m_poc - slice.m_refPOCList[0][0], 1);
    prefilter.qp = std::max(slice.m_sliceQp, 0);
    prefilter.strength = strength_;
    engine_.estimator().prefilter(prefilter, image_of(*frame.m_fencPic));
}

void GpuMeFilter::print_summary() const {
    x265_log(nullptr, X265_LOG_INFO, "gpu-me-filter: filtered %d of %d reference pictures%s\n",
             filtered_.load(), wanted_.load(),
             measures_quality_ ? "; PSNR and SSIM are against the unfiltered source" : "");
}

} // namespace X265_NS
