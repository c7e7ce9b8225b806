// RecordFile on POSIX descriptors.
#include "me_core/dump/record_file.hpp"

#include "base/fail.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::me {
namespace {

int open_for(const std::string &path, Dump::Mode mode) {
    constexpr int kAlways = O_CREAT | O_CLOEXEC;
    constexpr mode_t kPermissions = 0666;
    if (mode == Dump::Mode::replace)
        return ::open(path.c_str(), kAlways | O_WRONLY, kPermissions);

    std::error_code unknown;
    if (!std::filesystem::is_fifo(path, unknown))
        return ::open(path.c_str(), kAlways | O_RDWR, kPermissions);

    // A named pipe's reader may have left when the earlier dump closed: do not wait for another.
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 && errno == ENXIO)
        fail_to_write(path, EPIPE);
    if (descriptor >= 0)
        ::fcntl(descriptor, F_SETFL, 0);
    return descriptor;
}

} // namespace

bool is_link_to_redirected_output(const std::string &path) {
    std::error_code unknown;
    struct stat target{};
    struct stat output{};
    return std::filesystem::is_symlink(path, unknown) && ::stat(path.c_str(), &target) == 0 &&
           S_ISREG(target.st_mode) && ::fstat(STDOUT_FILENO, &output) == 0 &&
           target.st_dev == output.st_dev && target.st_ino == output.st_ino;
}

void fail_to_write(const std::string &path, int error_number) {
    fail(BW_ERROR_IO, "cannot write the dump {}: {}", path,
         std::generic_category().message(error_number));
}

RecordFile::RecordFile(std::string path, Dump::Mode mode) : path_(std::move(path)) {
    // Opening the file anew would forget the shell's place in it, and whether it said >>.
    const bool borrowed = is_link_to_redirected_output(path_);
    descriptor_ = borrowed ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open_for(path_, mode);
    if (descriptor_ < 0)
        fail_to_write(path_, errno);
    struct stat status{};
    regular_ = !borrowed && ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
    if (!regular_)
        return;
    try {
        claim(mode);
    } catch (...) {
        release();
        throw;
    }
}

RecordFile::~RecordFile() {
    if (descriptor_ >= 0)
        release();
}

// Any other failure to lock means a file system without locks, which must stay usable.
void RecordFile::claim(Dump::Mode mode) {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail(BW_ERROR_IO,
             "cannot write the dump {}: another filter or process is writing it; give each a "
             "name of its own",
             path_);
    if (mode == Dump::Mode::replace)
        truncate(0);
    else
        size_ = static_cast<std::uint64_t>(::lseek(descriptor_, 0, SEEK_END));
}

// Closing alone would leave the lock with any child that the host program has forked.
int RecordFile::release() {
    if (regular_)
        ::flock(descriptor_, LOCK_UN);
    return ::close(std::exchange(descriptor_, -1));
}

void RecordFile::append(std::span<const std::byte> record) {
    for (std::span rest = record; !rest.empty();) {
        const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
        if (written >= 0) {
            rest = rest.subspan(static_cast<std::size_t>(written));
        } else if (const int cause = errno; cause != EINTR) {
            if (regular_)
                truncate(size_);
            fail_to_write(path_, cause);
        }
    }
    size_ += record.size();
}

std::string RecordFile::read(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    const ssize_t found = ::pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset));
    if (found < 0)
        fail_to_write(path_, errno);
    bytes.resize(static_cast<std::size_t>(found));
    return bytes;
}

void RecordFile::truncate(std::uint64_t size) {
    const auto end = static_cast<off_t>(size);
    if (::ftruncate(descriptor_, end) != 0 || ::lseek(descriptor_, end, SEEK_SET) < 0)
        fail_to_write(path_, errno);
    size_ = size;
}

void RecordFile::overwrite_start(std::span<const std::byte> bytes) {
    const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), 0);
    if (std::cmp_not_equal(written, bytes.size()))
        fail_to_write(path_, written < 0 ? errno : EIO);
}

// Network file systems report a full disk as late as this.
void RecordFile::close() {
    if (release() != 0 && errno != EINTR)
        fail_to_write(path_, errno);
}

} // namespace bw::me
