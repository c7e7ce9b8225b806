#include "runtime/transfer.hpp"

#include "runtime/host.hpp"

#include <algorithm>

namespace bw {
namespace {

// Copies rows to packed device memory. With `stage` they go by way of pinned memory: a driver
// copies from ordinary memory slowly, and not in the background.
void *copy_rows(Batch &batch, Rows rows, std::size_t capacity, bool stage) {
    rows.to_stride = static_cast<std::ptrdiff_t>(rows.row_bytes);
    if (stage && !batch.device().is_host()) {
        rows.to = batch.allocate<std::byte>(capacity, Memory::pinned);
        copy_on_host(rows);
        rows.from = rows.to;
        rows.from_stride = rows.to_stride;
    }
    rows.to = batch.allocate<std::byte>(capacity);
    batch.queue().copy(rows);
    return rows.to;
}

} // namespace

Batch batch_for(const Image &image, std::shared_ptr<BufferPool> pool,
                std::shared_ptr<Queue> own_queue) {
    if (image.memory() == BW_MEMORY_CUDA)
        own_queue = pool->device().borrow_queue(image.view().cuda_stream, image.view().planes[0]);
    return {std::move(pool), std::move(own_queue)};
}

Image copy_to_device(Batch &batch, const Image &image, int planes) {
    Image copy = image;
    for (int plane = 0; plane < planes; ++plane) {
        const Rows rows{.from = image.view().planes[plane],
                        .from_stride = image.view().strides[plane],
                        .row_bytes = image.row_bytes(plane),
                        .count = image.rows(plane)};
        const bool stage = image.memory() == BW_MEMORY_HOST;
        copy.move_plane(plane, copy_rows(batch, rows, rows.row_bytes * rows.count, stage),
                        static_cast<std::ptrdiff_t>(rows.row_bytes),
                        batch.device().is_host() ? BW_MEMORY_HOST : BW_MEMORY_CUDA);
    }
    return copy;
}

Image make_readable(Batch &batch, const Image &image, int planes) {
    const bool readable = batch.device().is_host() || image.memory() == BW_MEMORY_CUDA;
    return readable ? image : copy_to_device(batch, image, planes);
}

void *upload_bytes(Batch &batch, std::span<const std::byte> bytes, std::size_t capacity) {
    const Rows rows{
        .from = bytes.data(), .row_bytes = bytes.size(), .count = bytes.empty() ? 0 : 1};
    return copy_rows(batch, rows, std::max(capacity, bytes.size()), true);
}

} // namespace bw
