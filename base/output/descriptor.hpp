// Owners of file descriptors and of the locks on them.
#pragma once

#include "base/home_process.hpp"

#include <string>
#include <utility>

#include <sys/types.h>

namespace bw::output {

// Both throw BW_ERROR_IO.
[[noreturn]] void fail_to_write(const std::string &name, int error_number);
[[noreturn]] void fail_as_second_writer(const std::string &name);

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;
    ~Descriptor();

    // Relative names keep their meaning against this, even if the program changes its folder.
    static Descriptor current_folder();

    // Negative if the call that was to open it failed.
    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] int release() { return std::exchange(number_, -1); }

private:
    int number_;
};

// A regular file that is open for writing, and locked against a second writer.
class LockedFile {
public:
    // Creates `path` if need be, but changes nothing in it. Errors speak of `name`.
    LockedFile(const std::string &path, int access, mode_t permissions, const std::string &name);
    ~LockedFile();

    [[nodiscard]] int get() const { return descriptor_.get(); }
    [[nodiscard]] bool empty() const;

private:
    HomeProcess home_;
    Descriptor descriptor_;
};

// Whether some LockedFile, of any process, holds `path`.
bool is_locked(const std::string &path);

} // namespace bw::output
