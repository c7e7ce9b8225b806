// Locks are flock()'s, which end with their process, so that a kill leaves nothing in the way.
#include "base/output/descriptor.hpp"

#include "base/fail.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::output {
namespace {

// False only if someone else holds the lock: a file system without locks must stay usable.
bool try_lock(int descriptor, int kind) {
    return flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool still_has_name(int descriptor, const std::string &path) {
    struct stat held{};
    struct stat named{};
    return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

} // namespace

void fail_to_write(const std::string &name, int error_number) {
    fail(BW_ERROR_IO, "cannot write {}: {}", name, std::generic_category().message(error_number));
}

void fail_as_second_writer(const std::string &name) {
    fail(BW_ERROR_IO, "cannot write {}: another process is writing it, or another part of this one",
         name);
}

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

Descriptor Descriptor::current_folder() {
    return Descriptor(open(".", O_PATH | O_CLOEXEC));
}

LockedFile::LockedFile(const std::string &path, int access, mode_t permissions,
                       const std::string &name)
    : descriptor_(
          open(path.c_str(), access | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, permissions)) {
    if (get() < 0) {
        const bool path_is_in_the_way = errno == ELOOP || errno == ENXIO || errno == EISDIR;
        fail_to_write(path_is_in_the_way ? path : name, errno);
    }
    // Between our open and our lock, the last holder may have published the file.
    if (!try_lock(get(), LOCK_EX) || !still_has_name(get(), path))
        fail_as_second_writer(name);
}

// A forked child shares the lock. So closing would not end it, and the child must not.
LockedFile::~LockedFile() {
    if (home_.is_here())
        flock(get(), LOCK_UN);
}

bool LockedFile::empty() const {
    struct stat status{};
    return fstat(get(), &status) == 0 && status.st_size == 0;
}

bool is_locked(const std::string &path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (file.get() < 0)
        return false;
    const bool locked = !try_lock(file.get(), LOCK_SH);
    flock(file.get(), LOCK_UN);
    return locked;
}

} // namespace bw::output
