// Reads the names in HLS playlists and in FFmpeg's concat scripts.
#include "base/output/playlist.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace bw::output {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t";

// Takes a word off `rest`. A backslash or single quotes keep blanks within it.
std::string take_word(std::string_view &rest) {
    std::string word;
    bool quoted = false;
    std::size_t at = std::min(rest.find_first_not_of(kBlanks), rest.size());
    for (; at < rest.size() && (quoted || kBlanks.find(rest[at]) == std::string_view::npos); ++at) {
        if (rest[at] == '\'')
            quoted = !quoted;
        else if (rest[at] == '\\' && !quoted && at + 1 < rest.size())
            word += rest[++at];
        else
            word += rest[at];
    }
    rest.remove_prefix(at);
    return word;
}

std::string file_in_script(std::string_view line) {
    return take_word(line) == "file" ? take_word(line) : "";
}

std::string file_in_hls(std::string_view line) {
    if (!line.starts_with('#'))
        return std::string(line.substr(0, line.find_last_not_of(kBlanks) + 1));
    constexpr std::string_view kUri = "URI=\"";
    const std::size_t uri = line.find(kUri);
    if (uri == std::string_view::npos)
        return {};
    line.remove_prefix(uri + kUri.size());
    return std::string(line.substr(0, line.find('"')));
}

// As in FFmpeg, either control character ends a line. A video may have neither, so a line has a
// limit, past which the file is taken to end.
bool read_line(std::istream &file, std::string &line) {
    constexpr std::size_t kLongest = 16384;
    line.clear();
    for (char next = 0; line.size() < kLongest && file.get(next); line += next)
        if (next == '\n' || next == '\r')
            return true;
    return !line.empty() && line.size() < kLongest;
}

// A run may have a million pictures, which are not worth opening for this.
bool may_be_playlist(const fs::path &path) {
    const fs::path extension = path.extension();
    std::error_code unknown;
    return extension != ".jpg" && extension != ".jpeg" && extension != ".JPG" &&
           fs::is_regular_file(path, unknown);
}

} // namespace

std::vector<std::string> files_listed_in(const std::string &path) {
    if (!may_be_playlist(path))
        return {};
    std::vector<std::string> files;
    std::string (*file_in)(std::string_view) = nullptr;
    std::ifstream list(path);
    for (std::string line; read_line(list, line);) {
        if (!file_in) {
            std::string_view rest = line;
            const std::string word = take_word(rest);
            if (word == "#EXTM3U")
                file_in = file_in_hls;
            else if (word == "ffconcat" || word == "file" || word == "stream")
                file_in = file_in_script;
            else if (word.starts_with('#') || word.empty())
                continue;
            else
                break;
        }
        constexpr std::string_view kProtocol = "file:";
        if (const std::string name = file_in(line); name.starts_with(kProtocol))
            files.push_back(name.substr(kProtocol.size()));
        else if (!name.empty())
            files.push_back(fs::path(path).parent_path() / name);
    }
    return files;
}

} // namespace bw::output
