#include "jpeg_gpu/reconstructor.hpp"

#include <algorithm>

namespace bw::jpeg {

Reconstructor::Reconstructor(const Frame &frame, const Canvas &canvas)
    : frame_(frame),
      target_(canvas.target()),
      first_row_(canvas.first_row() / mcu_height(&frame)),
      wanted_row_(std::max(first_row_ - 1, 0)),
      needed_components_(target_.output == kOutputGray && starts_with_luma(frame.colour)
                             ? 1
                             : frame.component_count) {
    if (target_.output != kOutputPlanes)
        writer_.emplace(canvas);

    const auto ring_bytes = [](const Samples &own) { return 3 * own.rows_per_mcu * own.stride; };
    const auto upsampled_bytes = [](const Samples &own) {
        return own.upsampling.ratio_x * own.stride;
    };
    std::size_t bytes = simd::kRowPadding;
    for (int index = 0; index < needed_components_; ++index) {
        const FrameComponent &component = frame.components[index];
        // An odd number of cache lines, so that a block's rows fall into different sets.
        const int lines = (divide_up(component.width, simd::kRowPadding) + 1) | 1;
        samples_[index] = {.upsampling = upsampling_of(&frame, index),
                           .rows_per_mcu = component.blocks_y * kBlockSide,
                           .stride = lines * simd::kRowPadding};
        bytes += ring_bytes(samples_[index]) + upsampled_bytes(samples_[index]);
    }
    storage_.resize(bytes);
    uint8_t *next = &storage_[-reinterpret_cast<uintptr_t>(storage_.data()) % simd::kRowPadding];
    for (int index = 0; index < needed_components_; ++index) {
        samples_[index].ring = next;
        samples_[index].upsampled = next + ring_bytes(samples_[index]);
        next = samples_[index].upsampled + upsampled_bytes(samples_[index]);
    }
}

void Reconstructor::feed(const int16_t *coefficients) {
    const int row = wanted_row_++;
    for (int index = 0; index < needed_components_; ++index) {
        const Samples &own = samples_[index];
        simd::transform_mcu_row(frame_, index, coefficients, own.row(row * own.rows_per_mcu),
                                own.stride);
    }
    if (!writer_) {
        if (row >= first_row_)
            write_planes(row);
        return;
    }
    if (row > first_row_)
        write_pixels(row - 1);
    if (wanted_row_ == frame_.mcus_y) {
        write_pixels(row);
        writer_->finish();
    }
}

void Reconstructor::write_planes(int mcu_row) const {
    for (int index = 0; index < needed_components_; ++index) {
        const Samples &own = samples_[index];
        for (int y = mcu_row * own.rows_per_mcu; y < (mcu_row + 1) * own.rows_per_mcu; ++y)
            store_samples(target_.channels[index], y, own.row(y));
    }
}

void Reconstructor::write_pixels(int mcu_row) {
    const int first = mcu_row * mcu_height(&frame_);
    for (int y = first; y < std::min(first + mcu_height(&frame_), frame_.height); ++y) {
        ComponentRows rows{};
        for (int index = 0; index < needed_components_; ++index)
            rows[index] = full_size_row(index, y);
        writer_->write(frame_.colour, rows);
    }
}

const uint8_t *Reconstructor::full_size_row(int component, int y) const {
    const Samples &own = samples_[component];
    const FrameComponent &size = frame_.components[component];
    const uint8_t *near = own.row(y / own.upsampling.ratio_y);
    if (own.upsampling.ratio_x == 1 && !own.upsampling.smooth_y)
        return near;
    const uint8_t *far = own.upsampling.smooth_y ? own.row(far_sample(y, size.height)) : near;
    simd::upsample(own.upsampling, near, far, size.width, y, own.upsampled);
    return own.upsampled;
}

} // namespace bw::jpeg
