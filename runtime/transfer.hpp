// Brings a caller's data to where a batch's kernels can read it, and their pictures back.
#pragma once

#include "base/image.hpp"
#include "runtime/batch.hpp"

#include <span>
#include <vector>

namespace bw {

// Inside the library, a picture in an OpenCL device's memory has this mark too.
constexpr bw_memory kDeviceMemory = BW_MEMORY_CUDA;

// Whether the batch's kernels can read and write the picture where it is.
bool is_within_reach(const Batch &batch, const Image &image);

// The copy of one plane between two pictures of one size and format.
Rows plane_copy(const Image &to, const Image &from, int plane);

// Queues the copy of every plane between two pictures of one layout, which the device can reach.
void copy_picture(Batch &batch, const Image &to, const Image &from);

// A batch for work on `image`: in the caller's stream for CUDA memory, otherwise on `own_queue`.
Batch batch_for(const Image &image, std::shared_ptr<BufferPool> pool,
                std::shared_ptr<Queue> own_queue);

// A copy of some planes of `image` in the batch's device memory. Ordinary host
// memory has been read by the time this returns.
Image copy_to_device(Batch &batch, const Image &image, Planes planes);

// The same, but `image` itself if the device can read it where it is.
Image make_readable(Batch &batch, const Image &image, Planes planes);

// The way from a batch's kernels to the colour planes of a caller's picture, wherever that lives.
class Delivery {
public:
    Delivery(Batch &batch, const Image &target);

    // What the kernels write: `target` itself if the device can reach it.
    [[nodiscard]] const Image &canvas() const { return canvas_; }
    // After the kernels have been queued.
    void queue_download(Batch &batch);
    // Once the batch is done. Only now is a target in ordinary memory written from a GPU.
    void finish() const;

private:
    Image target_, canvas_;
    std::vector<std::shared_ptr<Buffer>> staged_; // A pinned copy of each plane, or none.
};

// The first `bytes` of a result in device memory, where the host can read them once the batch is
// done.
std::shared_ptr<Buffer> download(Batch &batch, const std::shared_ptr<Buffer> &result,
                                 std::size_t bytes);

void *upload_bytes(Batch &batch, std::span<const std::byte> bytes, std::size_t capacity);

// A copy of `items` in device memory. They have been read by the time this returns. A `capacity`
// in items that is the same from frame to frame lets the pool reuse the buffers.
template <class T>
T *upload(Batch &batch, std::span<const T> items, std::size_t capacity = 0) {
    return static_cast<T *>(upload_bytes(batch, std::as_bytes(items), capacity * sizeof(T)));
}

} // namespace bw
