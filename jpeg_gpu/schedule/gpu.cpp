#include "jpeg_gpu/schedule/gpu.hpp"

#include "jpeg_gpu/memory.hpp"
#include "runtime/host.hpp"
#include "runtime/transfer.hpp"

#include <utility>

namespace bw::jpeg {
namespace {

// Of a download: long enough for a transfer to reach its full rate.
constexpr std::size_t kPieceBytes = 1 << 20;
constexpr std::size_t kAlignment = 256;

std::size_t stand_in_bytes(const Picture &picture) {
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

} // namespace

GpuGroup::GpuGroup(std::span<const Picture *const> pictures, Accelerator &accelerator,
                   const ThreadPool &threads)
    : pictures_(pictures), threads_(threads), batch_(accelerator.open_batch()) {
    std::size_t bytes = 0;
    for (const Picture *picture : pictures)
        bytes += stand_in_bytes(*picture);
    std::byte *next = bytes > 0 ? batch_.allocate<std::byte>(size_class(bytes)) : nullptr;

    std::vector<device::Job> jobs;
    const Event *followed = nullptr;
    for (const Picture *picture : pictures) {
        const bool direct = picture->memory() == BW_MEMORY_CUDA;
        painted_.push_back(direct ? picture->canvas
                                  : picture->canvas.packed_at(next, BW_MEMORY_CUDA));
        next += stand_in_bytes(*picture);
        jobs.push_back({&picture->file, painted_.back().target()});
        if (picture->writable && picture->writable != followed)
            batch_.queue().follow(*(followed = picture->writable));
    }
    const std::shared_ptr<Queue> borrowed(std::shared_ptr<void>(), &batch_.queue());
    decoding_.emplace(accelerator.pool(), borrowed, jobs, threads);
}

std::size_t GpuGroup::working_bytes(const Picture &picture) {
    const std::size_t copies = picture.memory() == BW_MEMORY_HOST ? 2 : 1;
    return device::working_bytes(picture.file) + copies * stand_in_bytes(picture) * 5 / 4;
}

std::vector<bool> GpuGroup::finish() {
    std::vector<bool> whole = decoding_->finish();
    std::vector<Rows> to_ordinary;
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
        const Image &image = pictures_[index]->canvas.image();
        if (!whole[index] || image.memory() == BW_MEMORY_CUDA)
            continue;
        for (int plane = 0; plane < image.plane_count(); ++plane) {
            const Rows rows = plane_copy(image, painted_[index].image(), plane);
            if (image.memory() == BW_MEMORY_HOST)
                to_ordinary.push_back(rows);
            else
                batch_.queue().copy(rows);
        }
    }
    download(batch_, to_ordinary, threads_);
    batch_.queue().finish();
    return whole;
}

void download(Batch &batch, std::span<const Rows> copies, const ThreadPool &threads) {
    std::size_t bytes = 0;
    for (const Rows &rows : copies)
        bytes += rows.row_bytes * rows.count;
    if (bytes == 0)
        return;
    auto *staged = batch.allocate<std::byte>(size_class(bytes), Memory::pinned);

    struct Piece {
        Rows onward;
        std::unique_ptr<Event> arrived;
    };
    std::vector<Piece> pieces;
    for (const Rows &rows : copies) {
        const auto count = static_cast<int>(kPieceBytes / rows.row_bytes + 1);
        for (int first = 0; first < rows.count; first += count) {
            Rows part = part_of(rows, first, count);
            batch.queue().copy_bytes(staged, part.from, part.row_bytes * part.count);
            part.from = std::exchange(staged, staged + part.row_bytes * part.count);
            pieces.push_back({part, batch.device().make_event()});
            batch.queue().record(*pieces.back().arrived);
        }
    }
    threads.for_ranges(static_cast<int>(pieces.size()), [&](int first, int last) {
        for (const Piece &piece : std::span(pieces).subspan(first, last - first)) {
            piece.arrived->wait();
            copy_on_host(piece.onward);
        }
    });
}

} // namespace bw::jpeg
