// A file's life under its working name, and the rename that ends it.
#include "base/output/file.hpp"

#include "base/fail.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::output {

File::File(Guard guard, Place place) : guard_(std::move(guard)), place_(std::move(place)) {
    if (place_.file.empty())
        return;
    if (is_locked(place_.is_renamed() ? place_.file : place_.working))
        fail_as_second_writer(place_.name);

    // The older file may be private, so its permissions come before the first byte.
    struct stat older{};
    existed_ = stat(place_.file.c_str(), &older) == 0;
    const mode_t permissions = existed_ ? (older.st_mode & ACCESSPERMS) | S_IWUSR : DEFFILEMODE;
    locked_.emplace(place_.path, place_.appends ? O_RDWR : O_WRONLY, permissions, place_.name);
    if (!place_.appends)
        start_empty();
    if (existed_ && place_.is_renamed()) {
        // Not every user may give a file away, and not every file system has modes.
        std::ignore = fchown(descriptor(), older.st_uid, older.st_gid);
        fchmod(descriptor(), permissions);
    }
}

File::File(const Guard &guard, const std::string &name) : File(guard, guard.place(name)) {
    if (replaces_unfinished_)
        guard.log().warning("replacing " + place_.path + ", which is from an unfinished run");
}

File::~File() {
    if (!locked_ || !home_.is_here() || place_.appends)
        return;
    if (place_.is_renamed() || !existed_)
        unlinkat(folder_.get(), place_.path.c_str(), 0);
    else
        std::ignore = ftruncate(descriptor(), 0);
}

void File::start_empty() {
    if (locked_->empty())
        return;
    if (!place_.is_renamed()) // It has been written since the guard looked.
        fail_as_second_writer(place_.name);
    if (ftruncate(descriptor(), 0) != 0)
        fail_to_write(place_.name, errno);
    replaces_unfinished_ = true;
}

void File::publish() {
    home_.require("output");
    try {
        if (locked_ && place_.is_renamed()) {
            guard_.refuse_existing(place_.file); // It may have appeared during the run.
            rename_into_place(place_, folder_);
        }
    } catch (const Error &error) {
        release();
        fail(error.status(), "{}; the new file is {}", error.what(), place_.path);
    }
    release();
}

void File::keep() {
    if (release() && home_.is_here())
        guard_.log().warning("the frames so far are in " + place_.path);
}

bool File::release() {
    const bool waits = locked_ && place_.is_renamed();
    locked_.reset();
    return waits;
}

void rename_into_place(const Place &place, const Descriptor &folder) {
    if (renameat(folder.get(), place.path.c_str(), folder.get(), place.file.c_str()) != 0)
        fail_to_write(place.name, errno);
}

void write_file(const std::string &name, std::string_view bytes) {
    File file(Guard(), name);
    std::ofstream stream(file.place().path, std::ios::binary);
    stream << bytes;
    stream.close();
    if (!stream)
        fail_to_write(name, errno);
    file.publish();
}

} // namespace bw::output
