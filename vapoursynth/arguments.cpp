#include "vapoursynth/arguments.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace bw::vs {
namespace {

// Python passes any value to an argument of the type `data` as its str(). So `sigma` takes 5 as
// well as "auto", and `fps` takes 60, "60000/1001" or a Fraction.
const char *type_of(const bw_option &option) {
    if (option.type == BW_OPTION_INTEGER || option.type == BW_OPTION_BOOLEAN)
        return "int";
    return option.type == BW_OPTION_REAL && option.choice_count == 0 ? "float" : "data";
}

std::string text_of(const VSAPI &api, const VSMap *arguments, const char *name) {
    switch (api.mapGetType(arguments, name)) {
    case ptInt:
        return fmt::to_string(api.mapGetInt(arguments, name, 0, nullptr));
    case ptFloat:
        return fmt::to_string(api.mapGetFloat(arguments, name, 0, nullptr));
    default:
        return blockwarp::escape(api.mapGetData(arguments, name, 0, nullptr));
    }
}

} // namespace

std::string signature_of(std::span<const bw_option *const> options) {
    std::string signature = "clip:vnode;";
    for (const bw_option *option : options)
        signature += fmt::format("{}:{}:opt;", option->name, type_of(*option));
    return signature;
}

std::string option_string(const VSAPI &api, const VSMap *arguments) {
    std::vector<std::string> settings;
    for (int index = 0; index < api.mapNumKeys(arguments); ++index) {
        const char *name = api.mapGetKey(arguments, index);
        if (api.mapGetType(arguments, name) != ptVideoNode)
            settings.push_back(fmt::format("{}={}", name, text_of(api, arguments, name)));
    }
    return fmt::to_string(fmt::join(settings, ":"));
}

} // namespace bw::vs
