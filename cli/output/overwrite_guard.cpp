// Compares files by identity rather than by name.
#include "cli/output/overwrite_guard.hpp"

#include "cli/console.hpp"
#include "cli/output/partial_file.hpp"

#include <optional>
#include <stdexcept>

#include <sys/stat.h>

namespace bw::cli {
namespace {

std::optional<struct stat> regular_file(const std::string &path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return status;
}

} // namespace

blockwarp::Guard make_guard(const std::vector<std::string> &inputs, bool overwrite) {
    return {{.size = sizeof(bw_guard_rules),
             .keep_existing = overwrite ? 0 : 1,
             .advice = "add -y to replace it",
             .log = console_host().log},
            inputs};
}

OverwriteGuard::OverwriteGuard(const std::vector<std::string> &inputs, bool overwrite)
    : overwrite_(overwrite) {
    for (const std::string &input : inputs) {
        if (const auto file = regular_file(input))
            inputs_.emplace(file->st_dev, file->st_ino);
    }
}

void OverwriteGuard::check(const std::string &path) const {
    const std::string working_path = working_name(path);
    refuse_input(path);
    refuse_input(working_path);

    // A link to /dev/stdout may lead to a file that the shell has just made for us.
    const auto file = regular_file(path);
    const bool empty_link_target = file && working_path == path && file->st_size == 0;
    if (file && !overwrite_ && !empty_link_target)
        throw std::runtime_error(path + " exists: add -y to replace it");
    if (const auto saved = regular_file(working_path); saved && saved->st_size > 0 && !overwrite_)
        throw std::runtime_error(working_path + " is from an unfinished run: add -y to replace it");
}

void OverwriteGuard::check(const video::FilePattern &pattern) const {
    for (const auto &[number, path] : pattern.existing())
        check(path);
}

void OverwriteGuard::refuse_input(const std::string &path) const {
    const auto file = regular_file(path);
    if (file && inputs_.contains({file->st_dev, file->st_ino}))
        throw std::runtime_error(path + " is an input, so it cannot be written");
}

} // namespace bw::cli
