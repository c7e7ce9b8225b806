#include "runtime/filter/result.hpp"

#include "base/fail.hpp"
#include "runtime/host.hpp"
#include "runtime/transfer.hpp"

namespace bw {
namespace {

constexpr int kRowAlignment = 64; // Also the room after the last row.

int stride_of(const Image &image, int plane) {
    return round_up(static_cast<int>(image.row_bytes(plane)), kRowAlignment);
}

std::size_t bytes_of(const Image &image) {
    std::size_t bytes = kRowAlignment;
    for (const int plane : image.planes(Planes::all))
        bytes += std::size_t{1} * stride_of(image, plane) * image.rows(plane);
    return bytes;
}

// Lays the planes one after another in `data`.
void place(Image &image, std::byte *data, bw_memory memory) {
    for (const int plane : image.planes(Planes::all)) {
        image.move_plane(plane, data, stride_of(image, plane), memory);
        data += std::ptrdiff_t{stride_of(image, plane)} * image.rows(plane);
    }
}

} // namespace

Result::Result(std::shared_ptr<BufferPool> pool, Batch &batch, const Frame &frame,
               std::span<const char *const> names)
    : bw_frame{sizeof(bw_frame), nullptr, frame.pts, frame.duration, frame.time_base, frame.number},
      pool_(std::move(pool)),
      canvas_(frame.original),
      picture_(frame.original),
      bytes_(bytes_of(picture_)) {
    image = &picture_.view();
    self = static_cast<bw_frame *>(this);
    measure_count = names.size();
    measure_names = names.data();
    if (measure_count > 0) {
        measured_ = batch.allocate<int32_t>(measure_count);
        measured_on_host_ =
            batch.allocate_shared(measure_count * sizeof *measured_, Memory::pinned);
    }
    const bool stays_on_gpu = picture_.memory() == BW_MEMORY_CUDA;
    const bool is_downloaded = !is_within_reach(batch, picture_);
    buffer_ = batch.allocate_shared(bytes_, is_downloaded ? Memory::pinned : Memory::device);
    place(picture_, buffer_->data(), stays_on_gpu ? BW_MEMORY_CUDA : BW_MEMORY_HOST);
    canvas_ = picture_;
    if (is_downloaded)
        place(canvas_, batch.allocate<std::byte>(bytes_), kDeviceMemory);
}

void Result::queue_download(Batch &batch) const {
    if (canvas_.memory() != picture_.memory())
        batch.queue().copy_bytes(buffer_->data(), canvas_.view().planes[0], bytes_);
    if (measured_)
        batch.queue().copy_bytes(measured_on_host_->data(), measured_,
                                 measure_count * sizeof *measured_);
}

void Result::read_measures() {
    for (std::size_t i = 0; i < measure_count; ++i)
        values_.push_back(static_cast<double>(measured_on_host_->data<int32_t>()[i]) /
                          kMeasureUnit);
    measures = values_.data();
    measured_on_host_.reset();
}

void Result::copy_to(const Image &target) const {
    if (!target.has_layout_of(picture_))
        fail(BW_ERROR_ARGUMENT, "the result is {}, but the target is {}", picture_.describe(),
             target.describe());
    if (target.memory() == BW_MEMORY_CUDA) {
        Batch &batch = copies_.emplace_back(batch_for(target, pool_, nullptr));
        copy_picture(batch, target, picture_);
        batch.seal();
    } else if (picture_.memory() == BW_MEMORY_CUDA) {
        Batch batch(pool_, pool_->device().make_queue());
        copy_picture(batch, target, picture_);
        batch.queue().finish();
    } else {
        for (const int plane : target.planes(Planes::all))
            copy_on_host(plane_copy(target, picture_, plane));
    }
}

} // namespace bw
