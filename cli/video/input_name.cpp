// Patterns, protocols and playlists.
#include "cli/video/input_name.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <span>
#include <stdexcept>

#include <fcntl.h>

namespace bw::video {
namespace {

namespace fs = std::filesystem;

bool exists(const std::string &name) {
    std::error_code unknown;
    return fs::exists(name, unknown);
}

std::string with_percent_doubled(std::string_view text) {
    std::string result;
    for (const char c : text)
        result.append(c == '%' ? 2 : 1, c);
    return result;
}

// Protocols such as concat:, cache: and pipe: have opened their files by now.
std::vector<std::string> files_open_for_reading() {
    std::vector<std::string> files;
    std::error_code unknown;
    for (const fs::directory_entry &entry : fs::directory_iterator("/dev/fd", unknown)) {
        if ((fcntl(std::stoi(entry.path().filename()), F_GETFL) & O_ACCMODE) == O_RDONLY)
            files.push_back(entry.path());
    }
    return files;
}

} // namespace

// "file:" keeps a colon in a name from being read as a protocol.
std::string url_for(const std::string &name, Dictionary &options) {
    if (name == "-")
        return "pipe:0";
    if (exists(name)) {
        options.set("pattern_type", "none");
        return "file:" + name;
    }
    const blockwarp::Pattern pattern = blockwarp::read_pattern(name, BW_PATTERN_INPUT);
    if (pattern->digits > 0 && pattern->file_count > 0) {
        for (const char *file : std::span(pattern->files, pattern->file_count)) {
            if (std::error_code unknown; fs::is_fifo(file, unknown)) // FFmpeg would wait for good.
                throw std::runtime_error(fmt::format("cannot read {}: it is a named pipe", file));
        }
        options.set("pattern_type", "sequence");
        options.set("start_number", std::to_string(pattern->numbers[0]));
        return fmt::format("file:{}%0{}d{}", with_percent_doubled(pattern->head), pattern->digits,
                           with_percent_doubled(pattern->tail));
    }
    return avio_find_protocol_name(name.c_str()) ? name : "file:" + name;
}

std::vector<std::string> files_of_input(const std::string &name) {
    if (name == "-")
        return {"/dev/stdin"};
    if (exists(name))
        return {name};
    if (constexpr std::string_view kProtocol = "file:"; name.starts_with(kProtocol))
        return files_of_input(name.substr(kProtocol.size()));
    const blockwarp::Pattern pattern = blockwarp::read_pattern(name, BW_PATTERN_INPUT);
    return {pattern->files, pattern->files + pattern->file_count};
}

std::vector<std::string> files_read_by(const std::string &name) {
    const std::vector<std::string> files = files_of_input(name);
    return files.empty() ? files_open_for_reading() : files;
}

} // namespace bw::video
