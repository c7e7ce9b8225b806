// One picture as a PPM or PNG file, its pixels unchanged.
#pragma once

#include <blockwarp/blockwarp.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace bw::cli {

enum class StillFormat { ppm, png };

// The one that the extension of `path` names, in any case.
std::optional<StillFormat> still_format_of(const std::string &path);

struct Still {
    bw_image image; // Of 8 bits, gray or BW_FORMAT_RGB, with no gap between its rows.
    std::span<const std::uint8_t> icc_profile; // Kept by PNG, if it is for pixels of this kind.
};

// `-` is the standard output. A file gets its name only once it is whole.
void write_still(const Still &still, StillFormat format, const std::string &path,
                 const blockwarp::Guard &guard);

} // namespace bw::cli
