// Decides, before anything is written, whether an output may take its name, and where it is written
// until then.
#pragma once

#include "base/log.hpp"

#include <blockwarp/output.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>

namespace bw::output {

struct Place {
    std::string name;    // As the user gave it.
    std::string file;    // Where any links lead. Empty for a pipe, a device or such as /dev/stdout.
    std::string working; // The working name of `file`, whether or not it is used.
    std::string path;    // What is written: `working`, or `file` if it grows in place, or `name`.
    bool appends = false;

    [[nodiscard]] bool is_renamed() const { return path == working; }
};

// Cheap to copy, and safe to use from any thread. A refusal throws BW_ERROR_IO.
class Guard {
public:
    explicit Guard(const bw_guard_rules &rules = {});
    // For a dump that is given no guard: it grows in place, and may replace any file.
    static Guard for_dump(Log log);

    [[nodiscard]] const Log &log() const { return log_; }

    // The working name of out.mp4 is out.partial.mp4, since the extension names the format.
    [[nodiscard]] Place place(const std::string &name) const;
    // That of a sequence's 7.png is 7.png.partial, which *.png does not match.
    [[nodiscard]] Place place_in_sequence(const std::string &name) const;
    // Adds to what an earlier run wrote for `name`, under whichever name it left that.
    [[nodiscard]] Place place_to_append(const std::string &name) const;

    // Throws if the rules keep existing files, and `name` is one.
    void refuse_existing(const std::string &name) const;

private:
    using Identity = std::pair<std::uint64_t, std::uint64_t>; // Device and inode.

    void check(const Place &place) const;
    void refuse_input(const std::string &path) const;

    bool keep_existing_;
    bool grow_in_place_;
    std::string advice_;
    std::shared_ptr<const std::set<Identity>> inputs_;
    Log log_;
};

} // namespace bw::output
