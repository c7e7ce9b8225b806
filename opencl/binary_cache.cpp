#include "opencl/binary_cache.hpp"

#include "base/error.hpp"
#include "base/output/file.hpp"

#include <fmt/core.h>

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
    try {
        output::write_file(path_, fmt::format("{}\n{}", first_line(binary), binary));
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): the program is only built again.
    }
}

} // namespace bw::opencl
