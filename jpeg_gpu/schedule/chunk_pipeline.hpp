// Uploads a picture's coefficients a chunk of MCU rows at a time, reconstructs them on the device,
// and downloads the pixels. It reuses a few small buffers, so that the CPU works in its caches.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/picture.hpp"

namespace bw::jpeg {

class ChunkPipeline {
public:
    // A chunk has at most one MCU row more than `chunk_rows`.
    ChunkPipeline(const Picture &picture, int chunk_rows, Accelerator &accelerator);

    static std::size_t working_bytes(const Picture &picture, int chunk_rows);

    // Room for the coefficients of the next rows.
    [[nodiscard]] int16_t *next_chunk();
    // Uploads that chunk's `rows`, and reconstructs the MCU rows that remain above `last_row`.
    void send(int rows, int last_row);
    // The coefficients of the last `rows` of the chunk that has just been sent.
    [[nodiscard]] const int16_t *last_sent(int rows) const {
        return sent_end_ - rows * coefficients_per_mcu_row(&picture_.file.frame);
    }
    // Waits until the queued pixels are on the canvas.
    void finish();

private:
    static constexpr int kChunksInFlight = 3; // One each for the CPU, the upload and the download.

    struct Chunk {
        int16_t *coefficients = nullptr; // Pinned.
        std::byte *pixels = nullptr;     // Pinned, for a canvas in pageable memory.
        std::unique_ptr<Event> done;
        int first_row = 0, last_row = 0; // The MCU rows of `pixels`.
    };

    void finish_chunk(Chunk &chunk);

    const Picture &picture_;
    std::size_t chunk_bytes_, band_bytes_;
    Batch batch_;
    int16_t *coefficients_;     // The whole frame's, on the device.
    std::byte *band_ = nullptr; // A chunk's pixels on the device, unless the canvas is there.
    std::array<Chunk, kChunksInFlight> chunks_;
    const int16_t *sent_end_ = nullptr;
    int sent_chunks_ = 0, sent_rows_ = 0, reconstructed_rows_ = 0;
};

} // namespace bw::jpeg
