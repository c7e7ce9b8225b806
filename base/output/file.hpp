// An output that replaces an older file only once it is whole.
#pragma once

#include "base/home_process.hpp"
#include "base/output/descriptor.hpp"
#include "base/output/guard.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace bw::output {

// In a forked child nothing here touches the file.
class File {
public:
    // Creates and locks the file, so that an unwritable path fails before any work. A pipe or a
    // device is left for the writer to open.
    File(Guard guard, Place place);
    File(const Guard &guard, const std::string &name);
    // Removes what was written, unless it was published, kept or released.
    ~File();

    [[nodiscard]] const Place &place() const { return place_; }
    // Negative for a pipe or a device.
    [[nodiscard]] int descriptor() const { return locked_ ? locked_->get() : -1; }

    // The first of these three ends the file's writing, and later calls do nothing.
    void publish();
    // Leaves the file where it is, and warns if that is under its working name.
    void keep();
    // The same without a warning. Returns whether the file still has to be renamed.
    bool release();

private:
    void start_empty();

    HomeProcess home_;
    Guard guard_;
    Place place_;
    Descriptor folder_ = Descriptor::current_folder();
    std::optional<LockedFile> locked_; // Until the writing has ended.
    bool existed_ = false;
    bool replaces_unfinished_ = false;
};

// Moves a whole file from its working name to its own. Relative names count from `folder`.
void rename_into_place(const Place &place, const Descriptor &folder);

// Writes a small file in one go, replacing any older one.
void write_file(const std::string &name, std::string_view bytes);

} // namespace bw::output
