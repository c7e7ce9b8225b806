// An output file that grows by whole records.
#pragma once

#include "base/output/file.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace bw::report {

// Unbuffered, so a record that append() accepted survives the process. It may be a pipe or a
// device. Every failure throws BW_ERROR_IO with the name and the system's reason.
class RecordFile {
public:
    explicit RecordFile(const output::File &output);

    [[nodiscard]] const std::string &name() const { return name_; }
    [[nodiscard]] bool regular() const { return regular_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    // If the record cannot be written whole, a regular file is cut back to what it was.
    void append(std::span<const std::byte> record);

    // For a regular file that is being resumed. Gives less than `count` bytes at the file's end.
    [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
    void truncate(std::uint64_t size);

    void overwrite_start(std::span<const std::byte> bytes);
    void close();

private:
    std::string name_;
    output::Descriptor descriptor_;
    bool regular_ = false;
    std::uint64_t size_ = 0;
};

// Whether `path` is a link to the file that the standard output goes to. That file is not ours
// alone, so it is written as a pipe would be.
bool is_link_to_redirected_output(const std::string &path);

} // namespace bw::report
