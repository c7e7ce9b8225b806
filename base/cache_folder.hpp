// Where the library keeps what it has measured or built on this machine.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace bw {

// The path of `name` in the user's cache; empty if the environment names no such place.
inline std::filesystem::path in_cache_folder(const char *name) {
    if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
        return std::filesystem::path(cache) / "blockwarp" / name;
    if (const char *home = std::getenv("HOME"); home && *home)
        return std::filesystem::path(home) / ".cache/blockwarp" / name;
    return {};
}

} // namespace bw
