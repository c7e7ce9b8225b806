#include "vapoursynth/node.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace bw::vs {
namespace {

struct Instance {
    Clip source;
    std::unique_ptr<Node> node;
    // The most frames that a request asks for at a time. Threads fetch those in any order, and by
    // default mpv keeps only four for each thread, so a whole window could outrun a late frame.
    int most_awaited;
};

// Of one request.
struct Progress {
    Range range;
    int next; // The first frame that has not been asked for.
};

std::optional<Frame> make(const Instance &instance, int number, Range range,
                          VSFrameContext *context) {
    const Clip &source = instance.source;
    const VSAPI &api = *source.core().api;
    std::vector<Frame> frames;
    for (int frame = range.first; frame <= range.last; ++frame) {
        frames.emplace_back(source.core(), api.getFrameFilter(frame, source.get(), context));
        api.releaseFrameEarly(source.get(), frame, context);
    }
    return instance.node->make(number, range, frames);
}

// `scratch` is room for four pointers, which lasts as long as the request.
const VSFrame *VS_CC get_frame(int number, int reason, void *opaque, void **scratch,
                               VSFrameContext *context, VSCore * /*core*/, const VSAPI *api) {
    const Instance &instance = *static_cast<Instance *>(opaque);
    if (reason == arError)
        return nullptr;
    try {
        const auto begin = [&] {
            const Range range = instance.node->needs(number);
            return Progress{range, range.first};
        };
        Progress progress{};
        if (reason == arInitial)
            progress = begin();
        else
            std::memcpy(&progress, static_cast<void *>(scratch), sizeof progress);

        if (progress.next > progress.range.last) {
            if (const std::optional<Frame> made = make(instance, number, progress.range, context))
                return made->share();
            progress = begin();
        }
        for (int i = 0; i < instance.most_awaited && progress.next <= progress.range.last; ++i)
            api->requestFrameFilter(progress.next++, instance.source.get(), context);
        std::memcpy(static_cast<void *>(scratch), &progress, sizeof progress);
    } catch (const std::exception &error) {
        api->setFilterError(instance.source.message(error.what()).c_str(), context);
    }
    return nullptr;
}

void VS_CC destroy(void *instance, VSCore * /*core*/, const VSAPI * /*api*/) {
    delete static_cast<Instance *>(instance);
}

void pass_on_log(void *opaque, bw_log_level level, const char *line) {
    constexpr std::array kTypes{mtCritical, mtWarning, mtInformation, mtDebug}; // By bw_log_level.
    const Clip &clip = *static_cast<const Clip *>(opaque);
    clip.core().api->logMessage(kTypes.at(level), clip.message(line).c_str(), clip.core().handle);
}

} // namespace

std::string Clip::message(const char *text) const {
    return fmt::format("blockwarp.{}: {}", name_, text);
}

bw_host Clip::host() const {
    return {.size = sizeof(bw_host), .log = pass_on_log, .log_opaque = const_cast<Clip *>(this)};
}

Clip Clip::through(std::unique_ptr<Node> node, const VSVideoInfo &info,
                   VSRequestPattern pattern) const {
    const VSFilterDependency dependency{get(), pattern};
    VSNode *made = core_.api->createVideoFilter2(
        name_.c_str(), &info, get_frame, destroy, fmParallel, &dependency, 1,
        new Instance{*this, std::move(node), 2 * core_.threads()}, core_.handle);
    if (!made)
        throw std::runtime_error("VapourSynth refused the filter");
    return {core_, name_, made};
}

} // namespace bw::vs
