#include "base/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <string>

namespace bw {
namespace {

namespace fs = std::filesystem;

// Version 2 has both numbers in one file, and version 1 a file for each. A group with no limit
// has the quota "max" or -1.
std::optional<int> quota_of_group(const fs::path &folder) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0)
        return std::nullopt;
    return static_cast<int>(std::min<double>(std::ceil(quota / period), INT_MAX));
}

} // namespace

// A line is "ID:CONTROLLERS:GROUP", with no controllers in version 2. The groups above the
// process's own limit it too. In a container, the top folder may be the process's own group.
std::optional<int> cpu_quota(const fs::path &root) {
    std::optional<int> least;
    std::ifstream lines(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                             std::getline(lines, controllers, ':') &&
                                             std::getline(lines, group);) {
        if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos)
            continue;
        fs::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        for (const fs::path &name : fs::path(group)) {
            folder /= name.relative_path(); // The first name is "/".
            if (const std::optional<int> quota = quota_of_group(folder))
                least = std::min(*quota, least.value_or(INT_MAX));
        }
    }
    return least;
}

} // namespace bw
