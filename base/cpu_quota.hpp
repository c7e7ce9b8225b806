// The CPU time that control groups allow the process, which is how containers limit it.
#pragma once

#include <filesystem>
#include <optional>

namespace bw {

// In cores, rounded up; nothing if there is no limit. `root` holds proc/ and sys/.
std::optional<int> cpu_quota(const std::filesystem::path &root);

} // namespace bw
