// Maps a file's extension to a dump format.
#include "report/dump/format.hpp"

#include "base/fail.hpp"
#include "base/output/pattern.hpp"

#include <algorithm>

namespace bw::report {
namespace {

// ASCII only: std::tolower would follow the host program's locale.
bool has_extension(std::string_view path, std::string_view extension) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return path.size() >= extension.size() &&
           std::ranges::equal(path.substr(path.size() - extension.size()), extension, {}, lower);
}

} // namespace

DumpFormat dump_format(std::string_view path) {
    if (has_extension(path, ".csv"))
        return DumpFormat::csv;
    if (has_extension(path, ".jsonl"))
        return DumpFormat::jsonl;
    if (has_extension(path, ".npy"))
        return DumpFormat::npy;
    if (!has_extension(path, ".flo"))
        fail(BW_ERROR_OPTION, "dump={}: must end in .csv, .jsonl, .npy or .flo", path);
    [[maybe_unused]] const output::Pattern checked(path, BW_PATTERN_OUTPUT);
    return DumpFormat::flo;
}

} // namespace bw::report
