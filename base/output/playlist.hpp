// The files that a playlist names, which FFmpeg opens only as it gets to them.
#pragma once

#include <string>
#include <vector>

namespace bw::output {

// Knows an HLS playlist and a concat script by their first lines. Any other file lists nothing.
std::vector<std::string> files_listed_in(const std::string &path);

} // namespace bw::output
