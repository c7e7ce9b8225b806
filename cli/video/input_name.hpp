// What an input's name stands for: the URL that FFmpeg opens, and the files behind it.
#pragma once

#include "cli/video/av.hpp"

#include <string>
#include <vector>

namespace bw::video {

// `name` is a file, a pattern with %d, a URL, or "-" for the standard input. A file of exactly that
// name always wins. Sets the demuxer's options that go with the URL.
std::string url_for(const std::string &name, Dictionary &options);

// The files that the name itself stands for: one, a pattern's, or none for a URL.
std::vector<std::string> files_of_input(const std::string &name);

// Those, or once a URL is open the files that its protocol reads. The library's guard finds those
// behind a playlist.
std::vector<std::string> files_read_by(const std::string &name);

} // namespace bw::video
