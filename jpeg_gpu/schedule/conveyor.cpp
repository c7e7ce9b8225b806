#include "jpeg_gpu/schedule/conveyor.hpp"

#include "jpeg_gpu/device/reconstruct.hpp"
#include "jpeg_gpu/memory.hpp"

#include <utility>

namespace bw::jpeg {
namespace {

std::size_t chunk_bytes(const Frame &frame, int chunk_rows) {
    return size_class(coefficient_bytes(frame, std::min(chunk_rows + 1, frame.mcus_y)));
}

std::size_t band_bytes(const Picture &picture, int chunk_rows) {
    return picture.memory() == BW_MEMORY_CUDA
               ? 0
               : size_class(picture.mcu_rows(0, chunk_rows + 1).packed_bytes());
}

template <class T>
T *allocate_bytes(Batch &batch, std::size_t bytes, Memory memory) {
    return batch.allocate<T>(bytes / sizeof(T), memory);
}

} // namespace

Conveyor::Conveyor(const Picture &picture, int chunk_rows, Accelerator &accelerator)
    : picture_(picture),
      chunk_bytes_(chunk_bytes(picture.file.frame, chunk_rows)),
      band_bytes_(band_bytes(picture, chunk_rows)),
      batch_(accelerator.open_batch(picture.writable)),
      coefficients_(allocate_bytes<int16_t>(
          batch_, chunk_bytes(picture.file.frame, picture.file.frame.mcus_y), Memory::device)) {
    if (band_bytes_ > 0)
        band_ = batch_.allocate<std::byte>(band_bytes_);
}

std::size_t Conveyor::working_bytes(const Picture &picture, int chunk_rows) {
    const Frame &frame = picture.file.frame;
    const int trays = std::min(kTrays, divide_up(frame.mcus_y, chunk_rows));
    return chunk_bytes(frame, frame.mcus_y) + trays * chunk_bytes(frame, chunk_rows) +
           (trays + 1) * band_bytes(picture, chunk_rows);
}

int16_t *Conveyor::next_chunk() {
    Tray &tray = trays_[chunks_ % kTrays];
    if (tray.done) {
        unload(tray);
    } else {
        tray.coefficients = allocate_bytes<int16_t>(batch_, chunk_bytes_, Memory::pinned);
        if (picture_.memory() == BW_MEMORY_HOST)
            tray.pixels = batch_.allocate<std::byte>(band_bytes_, Memory::pinned);
        tray.done = batch_.device().make_event();
    }
    return tray.coefficients;
}

void Conveyor::send(int rows, int last_row) {
    const Frame &frame = picture_.file.frame;
    Tray &tray = trays_[chunks_++ % kTrays];
    Queue &queue = batch_.queue();
    queue.copy_bytes(coefficients_ + sent_rows_ * coefficients_per_mcu_row(&frame),
                     tray.coefficients, coefficient_bytes(frame, rows));
    sent_rows_ += rows;
    sent_end_ = tray.coefficients + rows * coefficients_per_mcu_row(&frame);

    tray.first_row = std::exchange(painted_rows_, last_row);
    tray.last_row = last_row;
    const Canvas part = picture_.mcu_rows(tray.first_row, last_row);
    const Canvas painted = band_ ? part.packed_at(band_, BW_MEMORY_CUDA) : picture_.canvas;
    device::reconstruct(batch_, frame, coefficients_, painted.target(), tray.first_row, last_row);
    if (band_)
        (tray.pixels ? part.packed_at(tray.pixels, BW_MEMORY_PINNED) : part)
            .copy_from(painted, queue);
    queue.record(*tray.done);
}

void Conveyor::unload(Tray &tray) {
    tray.done->wait();
    if (!tray.pixels)
        return;
    const Canvas part = picture_.mcu_rows(tray.first_row, tray.last_row);
    part.copy_from(part.packed_at(tray.pixels, BW_MEMORY_PINNED));
}

void Conveyor::finish() {
    for (int chunk = std::max(chunks_ - kTrays, 0); chunk < chunks_; ++chunk)
        unload(trays_[chunk % kTrays]);
}

} // namespace bw::jpeg
