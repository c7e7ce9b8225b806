#include "jpeg_gpu/schedule/chunk_pipeline.hpp"

#include "jpeg_gpu/device/decode.hpp"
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

ChunkPipeline::ChunkPipeline(const Picture &picture, int chunk_rows, Accelerator &accelerator)
    : picture_(picture),
      chunk_bytes_(chunk_bytes(picture.file.frame, chunk_rows)),
      band_bytes_(band_bytes(picture, chunk_rows)),
      batch_(accelerator.open_batch(picture.writable)),
      coefficients_(allocate_bytes<int16_t>(
          batch_, chunk_bytes(picture.file.frame, picture.file.frame.mcus_y), Memory::device)) {
    if (band_bytes_ > 0)
        band_ = batch_.allocate<std::byte>(band_bytes_);
}

std::size_t ChunkPipeline::working_bytes(const Picture &picture, int chunk_rows) {
    const Frame &frame = picture.file.frame;
    const int chunks = std::min(kChunksInFlight, divide_up(frame.mcus_y, chunk_rows));
    return chunk_bytes(frame, frame.mcus_y) + chunks * chunk_bytes(frame, chunk_rows) +
           (chunks + 1) * band_bytes(picture, chunk_rows);
}

int16_t *ChunkPipeline::next_chunk() {
    Chunk &chunk = chunks_[sent_chunks_ % kChunksInFlight];
    if (chunk.done) {
        finish_chunk(chunk);
    } else {
        chunk.coefficients = allocate_bytes<int16_t>(batch_, chunk_bytes_, Memory::pinned);
        if (picture_.memory() == BW_MEMORY_HOST)
            chunk.pixels = batch_.allocate<std::byte>(band_bytes_, Memory::pinned);
        chunk.done = batch_.device().make_event();
    }
    return chunk.coefficients;
}

void ChunkPipeline::send(int rows, int last_row) {
    const Frame &frame = picture_.file.frame;
    Chunk &chunk = chunks_[sent_chunks_++ % kChunksInFlight];
    Queue &queue = batch_.queue();
    queue.copy_bytes(coefficients_ + sent_rows_ * coefficients_per_mcu_row(&frame),
                     chunk.coefficients, coefficient_bytes(frame, rows));
    sent_rows_ += rows;
    sent_end_ = chunk.coefficients + rows * coefficients_per_mcu_row(&frame);

    chunk.first_row = std::exchange(reconstructed_rows_, last_row);
    chunk.last_row = last_row;
    const Canvas part = picture_.mcu_rows(chunk.first_row, last_row);
    const Canvas output = band_ ? part.packed_at(band_, BW_MEMORY_CUDA) : picture_.canvas;
    device::reconstruct(batch_, frame, coefficients_, output.target(), chunk.first_row, last_row);
    if (band_)
        (chunk.pixels ? part.packed_at(chunk.pixels, BW_MEMORY_PINNED) : part)
            .copy_from(output, queue);
    queue.record(*chunk.done);
}

void ChunkPipeline::finish_chunk(Chunk &chunk) {
    chunk.done->wait();
    if (!chunk.pixels)
        return;
    const Canvas part = picture_.mcu_rows(chunk.first_row, chunk.last_row);
    part.copy_from(part.packed_at(chunk.pixels, BW_MEMORY_PINNED));
}

void ChunkPipeline::finish() {
    for (int chunk = std::max(sent_chunks_ - kChunksInFlight, 0); chunk < sent_chunks_; ++chunk)
        finish_chunk(chunks_[chunk % kChunksInFlight]);
}

} // namespace bw::jpeg
