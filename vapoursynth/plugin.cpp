// The plugin's entry point. It registers a function for each of the library's filters, and
// SceneDetect, and touches no device until one of them is called.
#include "vapoursynth/arguments.hpp"
#include "vapoursynth/filter.hpp"
#include "vapoursynth/scene_detect.hpp"

#include <blockwarp/blockwarp.hpp>

#include <cctype>

namespace bw::vs {
namespace {

constexpr const char *kSceneDetect = "SceneDetect";

// VapourSynth's names have a capital for each word.
std::string function_name(const bw_filter_info &filter) {
    std::string name = filter.name;
    name[0] = static_cast<char>(std::toupper(name[0]));
    return name == "Oilpaint" ? "OilPaint" : name;
}

// `opaque` is the filter's bw_filter_info, or null for SceneDetect.
void VS_CC call(const VSMap *arguments, VSMap *out, void *opaque, VSCore *core, const VSAPI *api) {
    const auto *filter = static_cast<const bw_filter_info *>(opaque);
    const Clip clip({api, core}, filter ? function_name(*filter) : kSceneDetect,
                    api->mapGetNode(arguments, "clip", 0, nullptr));
    try {
        const std::string options = option_string(*api, arguments);
        const Clip made =
            filter ? apply_filter(clip, *filter, options) : detect_scenes(clip, options);
        api->mapSetNode(out, "clip", made.get(), maReplace);
    } catch (const std::exception &error) {
        api->mapSetError(out, clip.message(error.what()).c_str());
    }
}

} // namespace
} // namespace bw::vs

// NOLINTNEXTLINE(readability-identifier-naming): VapourSynth looks for this name.
VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *api) {
    using namespace bw::vs;
    api->configPlugin("blockwarp", "blockwarp", "Filters along motion, on the GPU or the CPU",
                      VS_MAKE_VERSION(BW_VERSION_MAJOR, BW_VERSION_MINOR), VAPOURSYNTH_API_VERSION,
                      0, plugin);
    const auto add = [&](const std::string &name, std::span<const bw_option *const> options,
                         const bw_filter_info *filter) {
        api->registerFunction(name.c_str(), signature_of(options).c_str(), "clip:vnode;", call,
                              const_cast<bw_filter_info *>(filter), plugin);
    };
    for (const bw_filter_info *filter : blockwarp::filters())
        add(function_name(*filter), {filter->options, filter->option_count}, filter);
    add(kSceneDetect, scene_detect_options(), nullptr);
}
