// The command's rules for its outputs.
#pragma once

#include <blockwarp/blockwarp.hpp>

#include <string>
#include <vector>

namespace bw::cli {

// An input is never written, by whatever name or link; another file only with -y.
blockwarp::Guard make_guard(const std::vector<std::string> &inputs, bool overwrite);

// Whether the name given to -o has a %d. Throws UsageError for a pattern that is not allowed.
bool is_numbered(const std::string &name);

} // namespace bw::cli
