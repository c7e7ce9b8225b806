// HEVC's names for the ways to split a CU.
#pragma once

#include <array>
#include <string_view>

namespace bw::report {

// Empty for a number that is no bw_part_mode. Otherwise a terminating zero follows it.
constexpr std::string_view part_mode_name(int part_mode) {
    constexpr std::array<std::string_view, 8> kNames = {"2Nx2N", "2NxN",  "Nx2N",  "",
                                                        "2NxnU", "2NxnD", "nLx2N", "nRx2N"};
    return part_mode >= 0 && part_mode < std::ssize(kNames) ? kNames[part_mode] : "";
}

} // namespace bw::report
