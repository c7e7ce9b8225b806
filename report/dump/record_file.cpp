// RecordFile on POSIX descriptors.
#include "report/dump/record_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::report {
namespace {

using output::fail_to_write;

int open_for(const output::File &output) {
    const std::string &path = output.place().path;
    if (output.descriptor() >= 0)
        return ::fcntl(output.descriptor(), F_DUPFD_CLOEXEC, 0);
    // Opening the file anew would forget the shell's place in it, and whether it said >>.
    if (is_link_to_redirected_output(path))
        return ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (!output.place().appends)
        return ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_TRUNC);
    if (std::error_code unknown; !std::filesystem::is_fifo(path, unknown))
        return ::open(path.c_str(), O_RDWR | O_CLOEXEC);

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

RecordFile::RecordFile(const output::File &output)
    : name_(output.place().name), descriptor_(open_for(output)) {
    if (descriptor_.get() < 0)
        fail_to_write(name_, errno);
    struct stat status{};
    regular_ = !is_link_to_redirected_output(output.place().path) &&
               ::fstat(descriptor_.get(), &status) == 0 && S_ISREG(status.st_mode);
    if (regular_)
        size_ = static_cast<std::uint64_t>(::lseek(descriptor_.get(), 0, SEEK_END));
}

void RecordFile::append(std::span<const std::byte> record) {
    for (std::span rest = record; !rest.empty();) {
        const ssize_t written = ::write(descriptor_.get(), rest.data(), rest.size());
        if (written >= 0) {
            rest = rest.subspan(static_cast<std::size_t>(written));
        } else if (const int cause = errno; cause != EINTR) {
            if (regular_)
                truncate(size_);
            fail_to_write(name_, cause);
        }
    }
    size_ += record.size();
}

std::string RecordFile::read(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    const ssize_t found =
        ::pread(descriptor_.get(), bytes.data(), count, static_cast<off_t>(offset));
    if (found < 0)
        fail_to_write(name_, errno);
    bytes.resize(static_cast<std::size_t>(found));
    return bytes;
}

void RecordFile::truncate(std::uint64_t size) {
    const auto end = static_cast<off_t>(size);
    if (::ftruncate(descriptor_.get(), end) != 0 || ::lseek(descriptor_.get(), end, SEEK_SET) < 0)
        fail_to_write(name_, errno);
    size_ = size;
}

void RecordFile::overwrite_start(std::span<const std::byte> bytes) {
    const ssize_t written = ::pwrite(descriptor_.get(), bytes.data(), bytes.size(), 0);
    if (std::cmp_not_equal(written, bytes.size()))
        fail_to_write(name_, written < 0 ? errno : EIO);
}

// Network file systems report a full disk as late as this.
void RecordFile::close() {
    if (::close(descriptor_.release()) != 0 && errno != EINTR)
        fail_to_write(name_, errno);
}

} // namespace bw::report
