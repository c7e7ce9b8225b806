// A name such as frame_%05d.png, which stands for a file for each frame.
#pragma once

#include <blockwarp/output.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace bw::output {

// include/blockwarp/output.h has the syntax.
struct Pattern {
    // Throws BW_ERROR_OPTION for an output's second number, or one that is too wide.
    Pattern(std::string_view text, bw_pattern_use use);

    [[nodiscard]] bool numbered() const { return digits > 0; }
    [[nodiscard]] std::string name(std::int64_t number) const;
    // The files that it names and that exist, by number.
    [[nodiscard]] std::map<std::int64_t, std::string> existing() const;

    std::string head;
    std::string tail;
    int digits = 0;
};

} // namespace bw::output
