// Working names, and the rename that ends a file's writing.
#include "cli/output/partial_file.hpp"

#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string &path, int cause) {
    throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

[[noreturn]] void fail_as_second_writer(const std::string &path) {
    throw std::runtime_error("cannot write " + path + ": another process is writing it");
}

// False only if someone else holds the lock: a file system without locks must stay usable.
bool try_lock(int descriptor, int kind = LOCK_EX) {
    return flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// The filter writes a dump under its final name, and our rename would take it away.
bool is_being_written(const std::string &path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool locked = !try_lock(descriptor, LOCK_SH);
    close(descriptor);
    return locked;
}

// The file that `path` leads to, which need not exist. Empty if a rename must not replace it: a
// pipe, a device, or an open descriptor such as /dev/stdout.
std::string replaceable_file(fs::path path) {
    constexpr int kMostLinks = 40; // As in Linux.
    std::error_code unknown;
    for (int links = 0; links <= kMostLinks; ++links) {
        const fs::file_status status = fs::symlink_status(path, unknown);
        if (!fs::is_symlink(status))
            return !fs::exists(status) || fs::is_regular_file(status) ? path : "";
        const fs::path folder = path.parent_path();
        if (fs::canonical(folder / ".", unknown).string().starts_with("/proc/"))
            break;
        path = folder / fs::read_symlink(path, unknown);
    }
    return {};
}

std::size_t extension_at(const std::string &path) {
    const std::size_t dot = path.find_last_of("./");
    return dot != std::string::npos && path[dot] == '.' ? dot : path.size();
}

} // namespace

std::string working_name(const std::string &path) {
    const std::string file = replaceable_file(path);
    if (file.empty())
        return path;
    return file.substr(0, extension_at(file)) + ".partial" + path.substr(extension_at(path));
}

PartialFile::PartialFile(std::string path)
    : path_(std::move(path)),
      destination_(replaceable_file(path_)),
      working_path_(working_name(path_)),
      pending_(working_path_ != path_) {
    if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT)
        fail_to_write(path_, errno);
    if (std::error_code unknown; fs::is_directory(path_, unknown))
        fail_to_write(path_, EISDIR);
    if (!pending_)
        return;
    if (is_being_written(path_))
        fail_as_second_writer(path_);

    constexpr mode_t kPermissions = 0666;
    descriptor_ = open(working_path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kPermissions);
    if (descriptor_ < 0)
        fail_to_write(path_, errno);
    if (!try_lock(descriptor_)) {
        close(descriptor_);
        fail_as_second_writer(path_);
    }
    std::error_code not_regular;
    fs::resize_file(working_path_, 0, not_regular);
    if (struct stat old{}; stat(path_.c_str(), &old) == 0)
        fchmod(descriptor_, (old.st_mode & ACCESSPERMS) | S_IWUSR);
}

PartialFile::~PartialFile() {
    if (pending_ && try_lock(descriptor_))
        std::remove(working_path_.c_str());
    if (descriptor_ >= 0)
        close(descriptor_);
}

void PartialFile::lend() const {
    if (pending_)
        flock(descriptor_, LOCK_UN);
}

void PartialFile::take_back() const {
    if (pending_ && !try_lock(descriptor_))
        fail_as_second_writer(path_);
}

void PartialFile::commit() {
    if (std::exchange(pending_, false) &&
        std::rename(working_path_.c_str(), destination_.c_str()) != 0)
        fail_to_write(path_, errno);
}

void PartialFile::keep() {
    if (std::exchange(pending_, false))
        say(BW_LOG_WARNING, "the frames so far are in " + working_path_);
}

} // namespace bw::cli
