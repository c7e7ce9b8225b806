// The dump formats, and how a file's name picks one.
#pragma once

#include <string_view>

namespace bw::report {

enum class DumpFormat { csv, jsonl, npy, flo };

// Goes by the extension, in either case, and checks a .flo name's pattern. Touches no file.
// Throws BW_ERROR_OPTION.
DumpFormat dump_format(std::string_view path);

// A dense format has one vector for each cell of the picture, and so room for one reference.
constexpr bool is_dense(DumpFormat format) {
    return format == DumpFormat::npy || format == DumpFormat::flo;
}

} // namespace bw::report
