// Expands file patterns and matches them against a folder.
#include "cli/video/file_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace bw::video {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestName = 255;

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text)
        result.append(c == '%' ? 2 : 1, c);
    return result;
}

} // namespace

FilePattern::FilePattern(std::string_view text) {
    const char *const end = text.data() + text.size();
    for (const char *next = text.data(); next != end;) {
        const char c = *next++;
        if (c == '%' && next != end) {
            unsigned width = 0;
            const char *conversion = std::from_chars(next, end, width).ptr;
            if (!numbered() && conversion != end && *conversion == 'd') {
                digits_ = static_cast<int>(std::clamp<unsigned>(width, 1, kLongestName));
                next = conversion + 1;
                continue;
            }
            next += *next == '%' ? 1 : 0;
        }
        (numbered() ? tail_ : head_) += c;
    }
}

std::string FilePattern::name(std::int64_t number) const {
    return numbered() ? head_ + fmt::format("{:0{}}", number, digits_) + tail_ : head_;
}

std::map<std::int64_t, std::string> FilePattern::existing() const {
    std::map<std::int64_t, std::string> files;
    std::error_code unreadable;
    const auto add_if_there = [&](std::int64_t number) {
        if (fs::exists(name(number), unreadable))
            files.emplace(number, name(number));
    };
    add_if_there(0);
    if (!numbered())
        return files;

    const fs::path head(head_);
    const std::string start = head.filename();
    const fs::path folder = head.has_parent_path() ? head.parent_path() : ".";
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, unreadable)) {
        const std::string file = entry.path().filename();
        if (!file.starts_with(start) || !file.ends_with(tail_) ||
            file.size() <= start.size() + tail_.size())
            continue;
        std::int64_t number = -1;
        std::from_chars(&file[start.size()], &file[file.size() - tail_.size()], number);
        if (number > 0)
            add_if_there(number);
    }
    return files;
}

std::string FilePattern::for_ffmpeg() const {
    return fmt::format("{}%0{}d{}", escaped(head_), digits_, escaped(tail_));
}

} // namespace bw::video
