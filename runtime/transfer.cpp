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

bool is_within_reach(const Batch &batch, const Image &image) {
    return batch.device().is_host() || image.memory() == kDeviceMemory;
}

Rows plane_copy(const Image &to, const Image &from, int plane) {
    return {.to = to.view().planes[plane],
            .to_stride = to.view().strides[plane],
            .from = from.view().planes[plane],
            .from_stride = from.view().strides[plane],
            .row_bytes = to.row_bytes(plane),
            .count = to.rows(plane)};
}

void copy_picture(Batch &batch, const Image &to, const Image &from) {
    for (const int plane : to.planes(Planes::all))
        batch.queue().copy(plane_copy(to, from, plane));
}

Batch batch_for(const Image &image, std::shared_ptr<BufferPool> pool,
                std::shared_ptr<Queue> own_queue) {
    if (image.memory() == BW_MEMORY_CUDA)
        own_queue = pool->device().borrow_queue(image.view().cuda_stream, image.view().planes[0]);
    return {std::move(pool), std::move(own_queue)};
}

Image copy_to_device(Batch &batch, const Image &image, Planes planes) {
    Image copy = image;
    for (const int plane : image.planes(planes)) {
        const Rows rows = plane_copy(copy, image, plane);
        const bool stage = image.memory() == BW_MEMORY_HOST;
        copy.move_plane(plane, copy_rows(batch, rows, rows.row_bytes * rows.count, stage),
                        static_cast<std::ptrdiff_t>(rows.row_bytes),
                        batch.device().is_host() ? BW_MEMORY_HOST : kDeviceMemory);
    }
    return copy;
}

Image make_readable(Batch &batch, const Image &image, Planes planes) {
    return is_within_reach(batch, image) ? image : copy_to_device(batch, image, planes);
}

Delivery::Delivery(Batch &batch, const Image &target) : target_(target), canvas_(target) {
    if (is_within_reach(batch, target))
        return;
    for (int plane = 0; plane < target.plane_count(); ++plane) {
        const std::size_t row_bytes = target.row_bytes(plane);
        canvas_.move_plane(plane, batch.allocate<std::byte>(row_bytes * target.rows(plane)),
                           static_cast<std::ptrdiff_t>(row_bytes), kDeviceMemory);
    }
}

void Delivery::queue_download(Batch &batch) {
    if (is_within_reach(batch, target_))
        return;
    for (int plane = 0; plane < target_.plane_count(); ++plane) {
        Rows rows = plane_copy(target_, canvas_, plane);
        if (target_.memory() == BW_MEMORY_HOST) {
            staged_.push_back(batch.allocate_shared(rows.row_bytes * rows.count, Memory::pinned));
            rows.to = staged_.back()->data();
            rows.to_stride = rows.from_stride;
        }
        batch.queue().copy(rows);
    }
}

void Delivery::finish() const {
    for (int plane = 0; plane < std::ssize(staged_); ++plane) {
        Rows rows = plane_copy(target_, canvas_, plane);
        rows.from = staged_[plane]->data();
        copy_on_host(rows);
    }
}

std::shared_ptr<Buffer> download(Batch &batch, const std::shared_ptr<Buffer> &result,
                                 std::size_t bytes) {
    if (batch.device().is_host())
        return result;
    std::shared_ptr<Buffer> copy = batch.allocate_shared(bytes, Memory::pinned);
    batch.queue().copy_bytes(copy->data(), result->data(), bytes);
    return copy;
}

void *upload_bytes(Batch &batch, std::span<const std::byte> bytes, std::size_t capacity) {
    const Rows rows{
        .from = bytes.data(), .row_bytes = bytes.size(), .count = bytes.empty() ? 0 : 1};
    return copy_rows(batch, rows, std::max(capacity, bytes.size()), true);
}

} // namespace bw
