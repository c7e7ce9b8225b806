// The .npy dump: one float32 array in version 1.0 of NumPy's format.
#include "report/dump/writer.hpp"

#include "base/fail.hpp"
#include "report/dump/format.hpp"
#include "report/dump/record_file.hpp"

#include <bit>
#include <filesystem>
#include <optional>
#include <sstream>

namespace bw::report {
namespace {

static_assert(std::endian::native == std::endian::little, "floats are written as they are held");

// Fixed, and with room for any shape, so that the count of frames can be rewritten in place.
constexpr std::size_t kHeaderBytes = 128;

struct ArrayShape {
    std::uint64_t frames = 0;
    int rows = 0;
    int columns = 0;

    [[nodiscard]] std::uint64_t frame_bytes() const { return 2 * sizeof(float) * rows * columns; }
};

std::string header_for(const ArrayShape &shape) {
    std::string header = "\x93NUMPY";
    constexpr std::size_t kPreambleBytes = 10; // That magic, the version and the rest's length.
    header += {1, 0, static_cast<char>(kHeaderBytes - kPreambleBytes), 0};
    header += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, {}, 2), }}",
                          shape.frames, shape.rows, shape.columns);
    header.resize(kHeaderBytes, ' ');
    header.back() = '\n';
    return header;
}

// Accepts only what header_for() writes.
std::optional<ArrayShape> shape_in(const std::string &header) {
    ArrayShape shape;
    char comma = 0;
    std::istringstream numbers(header.substr(header.find('(') + 1));
    numbers.imbue(std::locale::classic());
    numbers >> shape.frames >> comma >> shape.rows >> comma >> shape.columns;
    return header == header_for(shape) ? std::optional(shape) : std::nullopt;
}

// Checked before opening, since opening a named pipe waits for a reader.
void require_seekable(const std::string &path) {
    std::error_code unknown;
    if (std::filesystem::is_fifo(path, unknown) || is_link_to_redirected_output(path))
        fail(BW_ERROR_IO,
             "cannot write {}: it is a pipe or the standard output, and .npy must go "
             "back to its header to count frames; use a file, .csv or .jsonl",
             path);
}

class NpyWriter final : public Writer {
public:
    explicit NpyWriter(const output::File &output) : file_(output) {
        if (file_.size() == 0)
            return;
        const std::optional<ArrayShape> shape = shape_in(file_.read(0, kHeaderBytes));
        const std::uint64_t end = shape ? kHeaderBytes + shape->frames * shape->frame_bytes() : 0;
        if (!shape || file_.size() < end)
            fail(BW_ERROR_IO, "cannot add to {}: it is not a whole dump of this version",
                 file_.name());
        shape_ = *shape;
        file_.truncate(end); // A kill may have left a frame that the header does not count.
    }

    void begin() override {
        if (file_.size() == 0)
            file_.append(std::as_bytes(std::span<const char>(header_for(shape_))));
    }

    // The header follows the data, so it never promises more than the file holds.
    void write(const FieldView &field) override {
        grid_.assign(field, dense_step(DumpFormat::npy));
        check_size(field);
        file_.append(std::as_bytes(std::span(grid_.vectors)));
        shape_ = {shape_.frames + 1, grid_.rows, grid_.columns};
        picture_ = {field.width, field.height};
        file_.overwrite_start(std::as_bytes(std::span<const char>(header_for(shape_))));
    }

    void end() override { file_.close(); }

private:
    void check_size(const bw_field &field) const {
        const bool same_grid = grid_.rows == shape_.rows && grid_.columns == shape_.columns;
        const bool same_picture = !picture_ || *picture_ == std::pair(field.width, field.height);
        if (shape_.frames > 0 && !(same_grid && same_picture))
            fail(BW_ERROR_IO,
                 "cannot write {}: the picture size changes to {}x{} at frame {}, and a .npy array "
                 "has one shape; scale the video, or dump to another format",
                 file_.name(), field.width, field.height, field.frame);
    }

    RecordFile file_;
    ArrayShape shape_;
    std::optional<std::pair<int, int>> picture_; // A resumed file tells only its grid.
    FlowGrid grid_;
};

} // namespace

std::unique_ptr<Writer> make_npy_writer(const output::File &output) {
    require_seekable(output.place().path);
    return std::make_unique<NpyWriter>(output);
}

} // namespace bw::report
