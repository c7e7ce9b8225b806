// Puts rows that the CPU has decoded onto a canvas in host memory, from its first row on.
#pragma once

#include "jpeg_gpu/canvas.hpp"
#include "jpeg_gpu/simd/kernels.hpp"

#include <vector>

namespace bw::jpeg {

using simd::ComponentRows;

// Whether gray output is a frame's first component as it stands.
inline bool starts_with_luma(Colour colour) {
    return colour == kGray || colour == kYcbcr;
}

// For kOutputPlanes: copies a component's row `y`, unless the channel ends above it.
void store_samples(const Component &channel, int y, const uint8_t *samples);

// For RGB and gray.
class RowWriter {
public:
    explicit RowWriter(const Canvas &canvas);

    // Converts and writes the next row. `rows` are padded to simd::kRowPadding.
    void write(Colour colour, ComponentRows rows);
    // Instead of write(), for formats of one plane: where to put the next row, left to right.
    [[nodiscard]] uint8_t *next_row();
    // After the last row.
    void finish();

private:
    int advance();
    void start_band();
    void flush_band() const;
    ComponentRows to_rgb(Colour colour, ComponentRows rows);
    uint8_t *scratch(int index) { return &scratch_[index * scratch_stride_]; }

    const Canvas canvas_;
    int width_;
    int next_y_;
    // Rows that must be turned gather in a band, so that the canvas is written a cache line at a
    // time. `plain_` is that band or, if the canvas has plain rows, the canvas.
    std::vector<uint8_t> band_;
    int band_y_ = 0;
    Target plain_;
    std::size_t scratch_stride_;
    std::vector<uint8_t> scratch_; // Rows of R, G, B and 255.
};

} // namespace bw::jpeg
