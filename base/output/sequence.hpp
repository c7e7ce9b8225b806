// An output that is a file for each frame, and replaces an older run's files all at its end.
#pragma once

#include "base/output/file.hpp"
#include "base/output/pattern.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace bw::output {

// include/blockwarp/output.h has the contract. A pattern without a number names a single file. In
// a forked child nothing here touches a file.
class Sequence {
public:
    // With `appends`, files below the first number that is added are this run's own.
    Sequence(Guard guard, const std::string &pattern, bool appends = false);
    // Warns of the files that still wait.
    ~Sequence();

    // Checks every file that the pattern may write over, and returns those that a rename would
    // replace.
    static std::map<std::int64_t, std::string> check(const Guard &guard, const Pattern &pattern);

    [[nodiscard]] const Pattern &pattern() const { return pattern_; }

    [[nodiscard]] std::unique_ptr<File> add(std::int64_t number);
    // Takes the place of File::publish() for the file that add() gave for `number`.
    void finish(std::int64_t number, File &file);
    void publish();

private:
    [[nodiscard]] std::string lock_name() const { return pattern_.name(0) + ".lock"; }
    void settle_older_files();

    HomeProcess home_;
    Guard guard_;
    Pattern pattern_;
    bool appends_;
    Descriptor folder_ = Descriptor::current_folder();
    std::optional<LockedFile> lock_; // No file is open for long, so another is locked for them all.
    std::map<std::int64_t, std::string> older_; // Until publish() has replaced them.
    std::map<std::int64_t, Place> waiting_;
    bool started_ = false;
};

} // namespace bw::output
