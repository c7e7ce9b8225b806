// Parses and expands a .flo dump's pattern.
#include "me_core/dump/flo_names.hpp"

#include "base/fail.hpp"

#include <charconv>

namespace bw::me {
namespace {

constexpr int kMaxDigits = 20;

// The "%05d" that `text` starts with, or nothing.
std::string_view leading_number(std::string_view text) {
    if (!text.starts_with('%'))
        return {};
    const std::size_t end = text.find_first_not_of("0123456789", 1);
    return end != std::string_view::npos && text[end] == 'd' ? text.substr(0, end + 1) : "";
}

} // namespace

FloNames::FloNames(std::string_view pattern) {
    for (std::string_view rest = pattern; !rest.empty();) {
        const std::string_view number = leading_number(rest);
        if (number.empty()) {
            (numbered_ ? after_ : before_) += rest.front();
            rest.remove_prefix(rest.starts_with("%%") ? 2 : 1);
            continue;
        }
        if (numbered_ || rest.find('/') != std::string_view::npos)
            fail(BW_ERROR_OPTION,
                 "dump={}: %d may stand once, in the file's own name; write a percent sign as %%",
                 pattern);
        const auto parsed = std::from_chars(&number[1], &number.back(), digits_);
        if (parsed.ec == std::errc::result_out_of_range || digits_ > kMaxDigits)
            fail(BW_ERROR_OPTION, "dump={}: {} must pad to {} digits at most", pattern, number,
                 kMaxDigits);
        numbered_ = true;
        rest.remove_prefix(number.size());
    }
}

std::string FloNames::name(std::int64_t frame) const {
    return numbered_ ? fmt::format("{}{:0{}}{}", before_, frame, digits_, after_) : before_;
}

} // namespace bw::me
