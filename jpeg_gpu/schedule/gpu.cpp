#include "jpeg_gpu/schedule/gpu.hpp"

#include "jpeg_gpu/memory.hpp"
#include "runtime/host.hpp"
#include "runtime/transfer.hpp"

#include <atomic>

namespace bw::jpeg {
namespace {

// A transfer is long enough to reach the bus's full rate. A part is one thread's copy.
constexpr std::size_t kTransferBytes = 1 << 20;
constexpr std::size_t kPartBytes = 1 << 18;
constexpr std::size_t kAlignment = 256;

std::size_t staging_bytes(const Picture &picture) {
    if (picture.memory() == BW_MEMORY_CUDA)
        return 0;
    return (picture.canvas.packed_bytes() + kAlignment - 1) / kAlignment * kAlignment;
}

Rows part_of(Rows rows, int first, int count) {
    rows.to = static_cast<std::byte *>(rows.to) + first * rows.to_stride;
    rows.from = static_cast<const std::byte *>(rows.from) + first * rows.from_stride;
    rows.count = std::min(count, rows.count - first);
    return rows;
}

// Copies packed rows, which lie in order in one device buffer, to pageable memory, and waits. They
// pass through pinned memory, which the threads empty while later transfers are still running.
void download(Batch &batch, std::span<const Rows> copies, const ThreadPool &threads) {
    if (copies.empty())
        return;
    const auto *source = static_cast<const std::byte *>(copies.front().from);
    const auto offset_of = [&](const Rows &rows, int row) {
        return static_cast<const std::byte *>(rows.from) - source + row * rows.row_bytes;
    };
    const std::size_t bytes = offset_of(copies.back(), copies.back().count);
    auto *mirror = batch.allocate<std::byte>(size_class(bytes), Memory::pinned);
    std::vector<std::unique_ptr<Event>> arrivals;
    for (std::size_t at = 0; at < bytes; at += kTransferBytes) {
        batch.queue().copy_bytes(mirror + at, source + at, std::min(kTransferBytes, bytes - at));
        batch.queue().record(*arrivals.emplace_back(batch.device().make_event()));
    }

    std::vector<Rows> parts;
    for (const Rows &rows : copies) {
        const auto count = static_cast<int>(kPartBytes / rows.row_bytes + 1);
        for (int first = 0; first < rows.count; first += count)
            parts.push_back(part_of(rows, first, count));
    }
    // Threads take parts in the order of their arrival, and ignore the range that they are given.
    std::atomic<std::size_t> next = 0;
    const int helpers = std::min(threads.threads(), static_cast<int>(bytes / kPartBytes + 1));
    threads.for_ranges(helpers, [&](int, int) {
        for (std::size_t index = next++; index < parts.size(); index = next++) {
            Rows part = parts[index];
            arrivals[(offset_of(part, part.count) - 1) / kTransferBytes]->wait();
            part.from = mirror + offset_of(part, 0);
            copy_on_host(part);
        }
    });
}

} // namespace

GpuGroup::GpuGroup(std::span<const Picture *const> pictures, Accelerator &accelerator,
                   const ThreadPool &threads)
    : pictures_(pictures), threads_(threads), batch_(accelerator.open_batch()) {
    std::size_t bytes = 0;
    for (const Picture *picture : pictures)
        bytes += staging_bytes(*picture);
    std::byte *next = bytes > 0 ? batch_.allocate<std::byte>(size_class(bytes)) : nullptr;

    std::vector<device::Job> jobs;
    const Event *followed = nullptr;
    for (const Picture *picture : pictures) {
        const bool direct = picture->memory() == BW_MEMORY_CUDA;
        outputs_.push_back(direct ? picture->canvas
                                  : picture->canvas.packed_at(next, BW_MEMORY_CUDA));
        next += staging_bytes(*picture);
        jobs.push_back({&picture->file, outputs_.back().target()});
        if (picture->writable && picture->writable != followed)
            batch_.queue().follow(*(followed = picture->writable));
    }
    const std::shared_ptr<Queue> borrowed(std::shared_ptr<void>(), &batch_.queue());
    decoding_.emplace(accelerator.pool(), borrowed, jobs, threads);
}

std::size_t GpuGroup::working_bytes(const Picture &picture) {
    // On the device and pinned, each rounded up by a quarter at most.
    return device::working_bytes(picture.file) + 2 * staging_bytes(picture) * 5 / 4;
}

std::vector<bool> GpuGroup::finish() {
    std::vector<bool> decoded = decoding_->finish();
    std::vector<Rows> to_pageable;
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
        const Image &image = pictures_[index]->canvas.image();
        if (!decoded[index] || image.memory() == BW_MEMORY_CUDA)
            continue;
        for (int plane = 0; plane < image.plane_count(); ++plane) {
            const Rows rows = plane_copy(image, outputs_[index].image(), plane);
            if (image.memory() == BW_MEMORY_HOST)
                to_pageable.push_back(rows);
            else
                batch_.queue().copy(rows);
        }
    }
    download(batch_, to_pageable, threads_);
    batch_.queue().finish();
    return decoded;
}

} // namespace bw::jpeg
