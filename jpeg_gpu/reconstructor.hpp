// Turns coefficients into pixels on the CPU, an MCU row at a time, while they are in its caches.
#pragma once

#include "jpeg_gpu/row_writer.hpp"

#include <optional>

namespace bw::jpeg {

class Reconstructor {
public:
    // `canvas` is in host memory, and holds the rows from the top of an MCU row to the frame's end.
    Reconstructor(const Frame &frame, const Canvas &canvas);

    // The MCU row to feed next. The first is the one above the canvas, if there is one.
    [[nodiscard]] int wanted_row() const { return wanted_row_; }
    // The canvas is complete once the frame's last row has been fed.
    void feed(const int16_t *coefficients);

private:
    struct Samples {
        Upsampling upsampling;
        int rows_per_mcu;
        std::ptrdiff_t stride;
        uint8_t *ring;      // Three MCU rows: the one being written out, and its neighbours.
        uint8_t *upsampled; // One row.

        [[nodiscard]] uint8_t *row(int y) const { return ring + y % (3 * rows_per_mcu) * stride; }
    };

    void write_planes(int mcu_row) const;
    void write_pixels(int mcu_row);
    [[nodiscard]] const uint8_t *full_size_row(int component, int y) const;

    const Frame &frame_;
    Target target_;
    std::optional<RowWriter> writer_; // Unless the output is planes.
    int first_row_, wanted_row_;
    int needed_components_;
    std::vector<uint8_t> storage_;
    std::array<Samples, kMaxComponents> samples_{};
};

} // namespace bw::jpeg
