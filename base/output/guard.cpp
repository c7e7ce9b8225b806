// Follows links to the file that a name means, and compares files by identity rather than by name.
#include "base/output/guard.hpp"

#include "base/fail.hpp"
#include "base/output/descriptor.hpp"
#include "base/output/pattern.hpp"
#include "base/output/playlist.hpp"

#include <cerrno>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include <sys/stat.h>
#include <unistd.h>

namespace bw::output {
namespace {

namespace fs = std::filesystem;

// Nothing for a terminal, a socket or /dev/null, which one run may both read and write.
std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const std::string &path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode))
        return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

bool holds_data(const std::string &path) {
    std::error_code not_regular;
    return fs::file_size(path, not_regular) > 0 && !not_regular;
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

// A place that is written under its own name.
Place locate(const std::string &name) {
    const std::string file = replaceable_file(name);
    if (file.empty())
        return {.name = name, .path = name};
    return {.name = name,
            .file = file,
            .working =
                file.substr(0, extension_at(file)) + ".partial" + name.substr(extension_at(name)),
            .path = file};
}

} // namespace

Guard::Guard(const bw_guard_rules &rules)
    : keep_existing_(rules.keep_existing != 0),
      grow_in_place_(rules.grow_in_place != 0),
      advice_(rules.advice ? fmt::format(": {}", rules.advice) : ""),
      log_(rules.log, rules.log_opaque) {
    std::set<Identity> inputs;
    std::vector<std::string> unread; // Each may be a playlist, which may name further ones.
    const auto add = [&](const std::string &path) {
        const std::optional<Identity> identity = identity_of(path);
        if (identity && inputs.insert(*identity).second)
            unread.push_back(path);
        return identity.has_value();
    };
    for (const char *name : std::span(rules.inputs, rules.input_count)) {
        if (add(name))
            continue;
        for (const auto &[number, file] : Pattern(name, BW_PATTERN_INPUT).existing()) {
            if (const std::optional<Identity> identity = identity_of(file))
                inputs.insert(*identity);
        }
    }
    while (!unread.empty()) {
        const std::vector<std::string> listed = files_listed_in(unread.back());
        unread.pop_back();
        for (const std::string &file : listed)
            add(file);
    }
    inputs_ = std::make_shared<const std::set<Identity>>(std::move(inputs));
}

Guard Guard::for_dump(Log log) {
    Guard guard({.grow_in_place = 1});
    guard.log_ = std::move(log);
    return guard;
}

Place Guard::place(const std::string &name) const {
    Place place = locate(name);
    if (!place.file.empty() && (!grow_in_place_ || holds_data(place.file)))
        place.path = place.working;
    check(place);
    if (keep_existing_ && place.is_renamed() && holds_data(place.path))
        fail(BW_ERROR_IO, "{} is from an unfinished run{}", place.path, advice_);
    return place;
}

Place Guard::place_in_sequence(const std::string &name) const {
    Place place = locate(name);
    if (!place.file.empty())
        place.path = place.working = place.file + ".partial";
    check(place);
    return place;
}

Place Guard::place_to_append(const std::string &name) const {
    Place place = locate(name);
    place.appends = true;
    std::error_code missing; // A missing file has the earliest time.
    if (holds_data(place.working) &&
        fs::last_write_time(place.working, missing) >= fs::last_write_time(place.file, missing))
        place.path = place.working;
    check(place);
    return place;
}

void Guard::refuse_existing(const std::string &name) const {
    if (std::error_code unknown; keep_existing_ && fs::is_regular_file(name, unknown))
        fail(BW_ERROR_IO, "{} exists{}", name, advice_);
}

void Guard::check(const Place &place) const {
    if (place.name.empty())
        fail(BW_ERROR_ARGUMENT, "an output's name is empty");
    if (std::error_code unknown; fs::is_directory(place.name, unknown))
        fail_to_write(place.name, EISDIR);
    refuse_input(place.name);
    refuse_input(place.path);
    // A link to /dev/stdout may lead to a file that the shell has just made for us.
    if (!place.file.empty() || holds_data(place.name))
        refuse_existing(place.name);
    // A rename would get past a file's own permissions.
    if (access(place.name.c_str(), W_OK) != 0 && errno != ENOENT)
        fail_to_write(place.name, errno);
}

void Guard::refuse_input(const std::string &path) const {
    if (const auto identity = identity_of(path); identity && inputs_->contains(*identity))
        fail(BW_ERROR_IO, "{} is an input, so it cannot be written", path);
}

} // namespace bw::output
