// The .flo dump: a file in Middlebury's flow format for each frame that has a reference.
#include "report/dump/writer.hpp"

#include "base/fail.hpp"
#include "report/dump/format.hpp"
#include "report/dump/record_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace bw::report {
namespace {

constexpr std::int32_t kMagic = 0x48454950; // "PIEH", which read as a float is 202021.25.

class FloWriter final : public Writer {
public:
    FloWriter(output::Sequence &files, bool resumes) : files_(files) {
        const std::string first = files.pattern().name(0);
        if (std::error_code unknown; resumes && !files.pattern().numbered() &&
                                     std::filesystem::is_regular_file(first, unknown))
            last_path_ = first;
    }

    void write(const FieldView &field) override {
        if (field.block_count == 0)
            return;
        const std::string path = files_.pattern().name(field.frame);
        if (path == last_path_)
            fail(BW_ERROR_IO,
                 "{} already holds a frame, and frame {} would replace it: a .flo file has room "
                 "for one, so number them with %d, as in flow_%05d.flo",
                 path, field.frame);
        grid_.assign(field, dense_step(DumpFormat::flo));
        const std::unique_ptr<output::File> file = files_.add(field.frame);
        write_file(*file, field);
        files_.finish(field.frame, *file);
        last_path_ = path;
    }

private:
    // One row of the grid at a time: a whole picture's flow can take gigabytes.
    void write_file(const output::File &output, const bw_field &field) {
        RecordFile file(output);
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

    output::Sequence &files_;
    std::string last_path_;
    FlowGrid grid_;
    std::vector<float> band_;
};

} // namespace

std::unique_ptr<Writer> make_flo_writer(output::Sequence &output, bool resumes) {
    return std::make_unique<FloWriter>(output, resumes);
}

} // namespace bw::report
