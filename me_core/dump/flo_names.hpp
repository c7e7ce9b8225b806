// The names of a .flo dump's files, one for each frame.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bw::me {

// In a pattern, %d is the frame's number, %05d pads it with zeros, and %% is a percent sign. Any
// other % stands for itself.
class FloNames {
public:
    // Throws BW_ERROR_OPTION for a second number, or one in a folder's name.
    explicit FloNames(std::string_view pattern);

    [[nodiscard]] bool numbered() const { return numbered_; }
    [[nodiscard]] std::string name(std::int64_t frame) const;

private:
    std::string before_;
    std::string after_;
    int digits_ = 1;
    bool numbered_ = false;
};

} // namespace bw::me
