// Working names, and the rename that ends a file's writing.
#include "cli/output/partial_file.hpp"

#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace bw::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string &path, int cause) {
    throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

} // namespace

std::string working_name(const std::string &path) {
    std::error_code unknown;
    const fs::file_status status = fs::symlink_status(path, unknown);
    if (fs::exists(status) && !fs::is_regular_file(status))
        return path;
    const std::size_t dot = path.find_last_of("./");
    const bool has_extension = dot != std::string::npos && path[dot] == '.';
    return std::string(path).insert(has_extension ? dot : path.size(), ".partial");
}

PartialFile::PartialFile(std::string path)
    : path_(std::move(path)), working_path_(working_name(path_)), pending_(working_path_ != path_) {
    if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT)
        fail_to_write(path_, errno);
    if (std::error_code unknown; fs::is_directory(path_, unknown))
        fail_to_write(path_, EISDIR);
    if (!pending_)
        return;
    std::FILE *file = std::fopen(working_path_.c_str(), "w");
    if (!file)
        fail_to_write(path_, errno);
    std::fclose(file);
}

PartialFile::~PartialFile() {
    if (pending_)
        std::remove(working_path_.c_str());
}

void PartialFile::commit() {
    if (std::exchange(pending_, false) && std::rename(working_path_.c_str(), path_.c_str()) != 0)
        fail_to_write(path_, errno);
}

void PartialFile::keep() {
    if (std::exchange(pending_, false))
        say(BW_LOG_WARNING, "the frames so far are in " + working_path_);
}

} // namespace bw::cli
