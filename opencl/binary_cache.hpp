// Keeps built programs on disk. The cache only saves time, so none of its failures is an error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bw::opencl {

// One program's file. Threads and processes may load and store it at the same time.
class CachedBinary {
public:
    // `recipe` is all that the binary depends on. With no `folder` nothing is kept.
    CachedBinary(const std::filesystem::path &folder, std::string_view recipe);

    // Empty if it is missing or damaged: drivers crash on a damaged binary.
    [[nodiscard]] std::string load() const;
    void store(std::string_view binary) const;

private:
    std::filesystem::path path_;
};

} // namespace bw::opencl
