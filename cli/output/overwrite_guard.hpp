// Decides, before anything is written, whether an output may take its name.
#pragma once

#include "cli/video/file_pattern.hpp"

#include <blockwarp/blockwarp.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace bw::cli {

// The command's rules: an input is never written, by any name or link; another file only with -y.
blockwarp::Guard make_guard(const std::vector<std::string> &inputs, bool overwrite);

// An input is never written, by whatever name or link; another file only with -y.
class OverwriteGuard {
public:
    OverwriteGuard(const std::vector<std::string> &inputs, bool overwrite);

    void check(const std::string &path) const;
    void check(const video::FilePattern &pattern) const;

private:
    void refuse_input(const std::string &path) const;

    std::set<std::pair<std::uint64_t, std::uint64_t>> inputs_; // Device and inode.
    bool overwrite_;
};

} // namespace bw::cli
