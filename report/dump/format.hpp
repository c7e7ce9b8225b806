// The dump formats, how a file's name picks one, and the names that they write.
#pragma once

#include <array>
#include <string_view>

namespace bw::report {

enum class DumpFormat { csv, jsonl, npy, flo };

// Goes by the extension, in either case, and checks a .flo name's pattern. Touches no file.
// Throws BW_ERROR_OPTION.
DumpFormat dump_format(std::string_view path);

// The pixels between a format's dense vectors; 0 if it lists blocks. A dense format has room for
// one reference.
constexpr int dense_step(DumpFormat format) {
    return format == DumpFormat::flo ? 1 : format == DumpFormat::npy ? 4 : 0;
}

// HEVC's name for a way to split a CU. Empty for a number that is no bw_part_mode; otherwise a
// terminating zero follows it.
constexpr std::string_view part_mode_name(int part_mode) {
    constexpr std::array<std::string_view, 8> kNames = {"2Nx2N", "2NxN",  "Nx2N",  "",
                                                        "2NxnU", "2NxnD", "nLx2N", "nRx2N"};
    return part_mode >= 0 && part_mode < std::ssize(kNames) ? kNames[part_mode] : "";
}

} // namespace bw::report
