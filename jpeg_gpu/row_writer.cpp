#include "jpeg_gpu/row_writer.hpp"

#include <algorithm>
#include <cstring>

namespace bw::jpeg {
namespace {

constexpr int kBandRows = 64;

// Addresses a plane's whole pixels, of `bytes` bytes each, by their first byte.
Component plane_of(const Target &target, int plane, int bytes) {
    Component pixels = target.channels[plane];
    if (bytes > 1)
        pixels.data = std::min(target.channels[0].data, target.channels[2].data);
    if (bytes > 3)
        pixels.data = std::min(pixels.data, target.alpha.data);
    return pixels;
}

// The inner loop runs along the rows of the image, which may be the columns of the file.
template <int Bytes>
void copy_pixels(Component to, Component from, int first_y, int last_y) {
    if (std::abs(to.step_bytes) == Bytes) {
        for (int y = first_y; y < last_y; ++y)
            for (int x = 0; x < from.width; ++x)
                std::memcpy(component_at(to, x, y), component_at(from, x, y), Bytes);
    } else {
        for (int x = 0; x < from.width; ++x)
            for (int y = first_y; y < last_y; ++y)
                std::memcpy(component_at(to, x, y), component_at(from, x, y), Bytes);
    }
}

} // namespace

void store_samples(const Component &channel, int y, const uint8_t *samples) {
    if (y >= channel.height)
        return;
    uint8_t *row = component_at(channel, 0, y);
    const int width = channel.width;
    if (channel.step_bytes == 1)
        std::memcpy(row, samples, width);
    else
        for (int x = 0; x < width; ++x)
            row[2 * x] = samples[x];
}

RowWriter::RowWriter(const Canvas &canvas)
    : canvas_(canvas),
      width_(canvas.row_length()),
      next_y_(canvas.first_row()),
      plain_(canvas.target()),
      scratch_stride_(round_up(width_, simd::kRowPadding)),
      scratch_(4 * scratch_stride_, 255) {
    if (!canvas.has_plain_rows())
        start_band();
}

void RowWriter::start_band() {
    band_y_ = next_y_;
    const Canvas band = canvas_.rows(band_y_, band_y_ + kBandRows).unoriented();
    band_.resize(band.packed_bytes());
    plain_ = band.packed_at(band_.data(), BW_MEMORY_HOST).target();
}

void RowWriter::flush_band() const {
    const int bytes = plain_.channels[0].step_bytes;
    const auto copy = bytes == 1 ? copy_pixels<1> : bytes == 3 ? copy_pixels<3> : copy_pixels<4>;
    const Target turned = canvas_.target();
    for (int plane = 0; plane < canvas_.image().plane_count(); ++plane)
        copy(plane_of(turned, plane, bytes), plane_of(plain_, plane, bytes), band_y_, next_y_);
}

int RowWriter::advance() {
    if (!band_.empty() && next_y_ == band_y_ + kBandRows) {
        flush_band();
        start_band();
    }
    return next_y_++;
}

uint8_t *RowWriter::next_row() {
    const int y = advance();
    return component_at(plane_of(plain_, 0, plain_.channels[0].step_bytes), 0, y);
}

void RowWriter::finish() {
    if (!band_.empty())
        flush_band();
}

ComponentRows RowWriter::to_rgb(Colour colour, ComponentRows rows) {
    if (colour == kGray)
        return {rows[0], rows[0], rows[0]};
    if (colour == kRgb)
        return rows;
    simd::convert_to_rgb(colour, rows, {scratch(0), scratch(1), scratch(2)}, width_);
    return {scratch(0), scratch(1), scratch(2)};
}

void RowWriter::write(Colour colour, ComponentRows rows) {
    if (plain_.output == kOutputGray) {
        if (starts_with_luma(colour))
            std::memcpy(next_row(), rows[0], width_);
        else
            simd::convert_to_luma(to_rgb(colour, rows), next_row(), width_);
        return;
    }

    const ComponentRows rgb = to_rgb(colour, rows);
    const int bytes = plain_.channels[0].step_bytes;
    if (bytes == 1) {
        const int y = advance();
        for (int channel = 0; channel < 3; ++channel)
            store_samples(plain_.channels[channel], y, rgb[channel]);
        return;
    }
    ComponentRows in_order;
    in_order.fill(scratch(3));
    for (int channel = 0; channel < 3; ++channel)
        in_order[plain_.channels[channel].data - plane_of(plain_, 0, bytes).data] = rgb[channel];
    simd::interleave(in_order, bytes, next_row(), width_);
}

} // namespace bw::jpeg
