// The library's option tables as the arguments of VapourSynth's functions.
#pragma once

#include <blockwarp/core.h>

#include <VapourSynth4.h>

#include <span>
#include <string>

namespace bw::vs {

// What a function that takes a clip and these options is registered with.
std::string signature_of(std::span<const bw_option *const> options);

// A call's arguments, but for the clip, as the library's option string.
std::string option_string(const VSAPI &api, const VSMap *arguments);

} // namespace bw::vs
