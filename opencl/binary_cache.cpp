#include "opencl/binary_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace bw::opencl {
namespace {

// FNV-1a.
uint64_t hash(std::string_view bytes) {
    uint64_t state = 0xcbf29ce484222325;
    for (const char byte : bytes)
        state = (state ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
    return state;
}

// A file is this line, with the format's version, and then the binary.
std::string first_line(std::string_view binary) {
    return fmt::format("blockwarp-opencl 1 {:016x}", hash(binary));
}

} // namespace

CachedBinary::CachedBinary(const std::filesystem::path &folder, std::string_view recipe) {
    if (!folder.empty())
        path_ = folder / fmt::format("{:016x}.bin", hash(recipe));
}

std::string CachedBinary::load() const {
    std::ifstream file(path_, std::ios::binary);
    std::string line;
    std::ostringstream rest;
    if (!std::getline(file, line) || !(rest << file.rdbuf()) || line != first_line(rest.view()))
        return {};
    return std::move(rest).str();
}

void CachedBinary::store(std::string_view binary) const {
    if (path_.empty() || binary.empty())
        return;
    std::error_code ignored;
    std::filesystem::create_directories(path_.parent_path(), ignored);
    const std::string partial = fmt::format("{}.partial{}", path_.string(), gettid());
    std::ofstream file(partial, std::ios::binary);
    file << first_line(binary) << '\n' << binary;
    file.close();
    if (file)
        std::filesystem::rename(partial, path_, ignored);
    std::filesystem::remove(partial, ignored);
}

} // namespace bw::opencl
