// The .flo dump: a file in Middlebury's flow format for each frame that has a reference.
#include "me_core/dump/writer.hpp"

#include "base/fail.hpp"
#include "me_core/dump/flo_names.hpp"
#include "me_core/dump/flow.hpp"
#include "me_core/dump/record_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>

#include <unistd.h>

namespace bw::me {
namespace {

namespace fs = std::filesystem;

constexpr std::int32_t kMagic = 0x48454950; // "PIEH", which read as a float is 202021.25.

// What `path` itself is, a link not followed.
fs::file_status own_status(const std::string &path) {
    std::error_code unknown;
    return fs::symlink_status(path, unknown);
}

// A rename would replace a link, a pipe or a device rather than write to it.
bool is_written_in_place(const std::string &path) {
    const fs::file_status status = own_status(path);
    return fs::exists(status) && !fs::is_regular_file(status);
}

std::string partial_name(const std::string &path) {
    return path + ".partial";
}

void check_writable(const std::string &path) {
    if (fs::is_directory(own_status(path)))
        fail_to_write(path, EISDIR);
    if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT)
        fail_to_write(path, errno);
}

// No .flo file is open for long, so another file holds the lock for the whole dump. Making it also
// proves that the folder can be written.
class LockFile {
public:
    explicit LockFile(const std::string &first) : file_(first + ".lock", Dump::Mode::resume) {}
    LockFile(const LockFile &) = delete;
    LockFile &operator=(const LockFile &) = delete;
    ~LockFile() { std::remove(file_.path().c_str()); }

private:
    RecordFile file_;
};

class FloWriter final : public Writer {
public:
    FloWriter(const std::string &pattern, Dump::Mode mode) : names_(pattern) {
        const std::string first = names_.name(0);
        check_writable(first);
        if (!is_written_in_place(first))
            lock_.emplace(first);
        if (names_.numbered() || !fs::is_regular_file(own_status(first)))
            return;
        // An old file must not pass for this run's if no frame turns out to have a reference.
        if (mode == Dump::Mode::replace)
            std::remove(first.c_str());
        else
            last_path_ = first;
    }

    void write(const bw_field &field) override {
        if (field.block_count == 0)
            return;
        const std::string path = names_.name(field.frame);
        if (path == last_path_)
            fail(BW_ERROR_IO,
                 "{} already holds a frame, and frame {} would replace it: a .flo file has room "
                 "for one, so number them with %d, as in flow_%05d.flo",
                 path, field.frame);
        grid_.assign(field);
        if (is_written_in_place(path))
            write_file(path, field);
        else
            write_by_rename(path, field);
        last_path_ = path;
    }

private:
    void write_by_rename(const std::string &path, const bw_field &field) {
        const std::string partial = partial_name(path);
        try {
            write_file(partial, field);
            if (std::rename(partial.c_str(), path.c_str()) != 0)
                fail_to_write(path, errno);
        } catch (...) {
            std::remove(partial.c_str());
            throw;
        }
    }

    // One row of the grid at a time: a whole picture's flow can take gigabytes.
    void write_file(const std::string &path, const bw_field &field) {
        RecordFile file(path, Dump::Mode::replace);
        const std::array<std::int32_t, 3> header = {kMagic, field.width, field.height};
        file.append(std::as_bytes(std::span(header)));
        for (int row = 0; row < grid_.rows; ++row) {
            expand_row(row, field.width, std::min(grid_.step, field.height - row * grid_.step));
            file.append(std::as_bytes(std::span(band_)));
        }
        file.close();
    }

    void expand_row(std::size_t row, std::size_t width, std::size_t height) {
        band_.resize(2 * width * height);
        const float *cells = &grid_.vectors[2 * row * grid_.columns];
        for (std::size_t x = 0; x < width; ++x)
            std::copy_n(cells + 2 * (x / grid_.step), 2, &band_[2 * x]);
        for (std::size_t y = 1; y < height; ++y)
            std::copy_n(band_.data(), 2 * width, &band_[2 * width * y]);
    }

    FloNames names_;
    std::optional<LockFile> lock_;
    std::string last_path_;
    FlowGrid grid_;
    std::vector<float> band_;
};

} // namespace

std::unique_ptr<Writer> make_flo_writer(const std::string &path, Dump::Mode mode) {
    return std::make_unique<FloWriter>(path, mode);
}

} // namespace bw::me
