// Parses and expands patterns, and matches them against a folder.
#include "base/output/pattern.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <filesystem>

namespace bw::output {
namespace {

namespace fs = std::filesystem;

constexpr int kMostOutputDigits = 20;

// The "%05d" that `text` starts with, or nothing.
std::string_view leading_number(std::string_view text, bw_pattern_use use) {
    const std::size_t end = text.find_first_not_of("0123456789", 1);
    if (!text.starts_with('%') || end == std::string_view::npos || text[end] != 'd')
        return {};
    const std::string_view number = text.substr(0, end + 1);
    if (use == BW_PATTERN_INPUT)
        return number;
    // Names from the web are full of such as my%20dog.
    const bool plain_or_padded = number == "%d" || (number.starts_with("%0") && number != "%0d");
    return plain_or_padded && text.find('/') == std::string_view::npos ? number : "";
}

int digits_of(std::string_view number) {
    int digits = 1;
    if (std::from_chars(&number[1], &number.back(), digits).ec == std::errc::result_out_of_range)
        return NAME_MAX;
    return std::clamp(digits, 1, NAME_MAX);
}

} // namespace

Pattern::Pattern(std::string_view text, bw_pattern_use use) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view number = leading_number(rest, use);
        if (!number.empty() && !numbered()) {
            digits = digits_of(number);
            rest.remove_prefix(number.size());
            continue;
        }
        if (!number.empty() && use == BW_PATTERN_OUTPUT)
            fail(BW_ERROR_OPTION, "{}: %d may stand only once; write a percent sign as %%", text);
        (numbered() ? tail : head) += rest.front();
        rest.remove_prefix(rest.starts_with("%%") ? 2 : 1);
    }
    if (use == BW_PATTERN_OUTPUT && digits > kMostOutputDigits)
        fail(BW_ERROR_OPTION, "{}: the number may be padded to {} digits at most", text,
             kMostOutputDigits);
}

std::string Pattern::name(std::int64_t number) const {
    return numbered() ? fmt::format("{}{:0{}}{}", head, number, digits, tail) : head;
}

std::map<std::int64_t, std::string> Pattern::existing() const {
    std::map<std::int64_t, std::string> files;
    std::error_code unreadable;
    const auto add_if_there = [&](std::int64_t number) {
        if (fs::exists(name(number), unreadable))
            files.emplace(number, name(number));
    };
    add_if_there(0);
    if (!numbered())
        return files;

    // What stands on either side of the number, within one folder.
    const std::string start = fs::path(head).filename();
    const std::string end = tail.substr(0, tail.find('/'));
    const fs::path folder = fs::path(head).parent_path() / ".";
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, unreadable)) {
        const std::string file = entry.path().filename();
        if (!file.starts_with(start) || !file.ends_with(end) ||
            file.size() <= start.size() + end.size())
            continue;
        std::int64_t number = -1;
        std::from_chars(&file[start.size()], &file[file.size() - end.size()], number);
        if (number > 0)
            add_if_there(number);
    }
    return files;
}

} // namespace bw::output
