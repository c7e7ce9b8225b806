// A name such as frame_%05d.png, which stands for a file for each frame.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace bw::video {

// %d or %05d is the number, %% is a percent sign, and any other % stands for itself.
class FilePattern {
public:
    explicit FilePattern(std::string_view text);

    [[nodiscard]] bool numbered() const { return digits_ > 0; }
    [[nodiscard]] std::string name(std::int64_t number) const;
    // The files that it names and that exist, by number.
    [[nodiscard]] std::map<std::int64_t, std::string> existing() const;
    // As FFmpeg's image2 reads it, with every percent sign doubled.
    [[nodiscard]] std::string for_ffmpeg() const;

private:
    std::string head_;
    std::string tail_;
    int digits_ = 0;
};

} // namespace bw::video
