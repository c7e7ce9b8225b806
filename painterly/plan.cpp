#include "painterly/plan.hpp"

#include "base/fail.hpp"
#include "painterly/backends.hpp"
#include "runtime/host.hpp"

namespace bw::paint {
namespace {

std::string describe(const Image &image) {
    return fmt::format("{}x{} in format {}{}, bit_depth {}, bit_shift {}", image.width(),
                       image.height(), static_cast<int>(image.view().format),
                       image.has_alpha_plane() ? " with alpha" : "", image.depth(),
                       image.view().bit_shift);
}

// Puts a batch in order with the streams of the caller's CUDA pictures: it starts after what they
// hold now, and what they get after end() starts after it.
class CallerStreams {
public:
    CallerStreams(Batch &batch, std::initializer_list<const Image *> images) : batch_(batch) {
        for (const Image *image : images)
            if (image->memory() == BW_MEMORY_CUDA)
                streams_.push_back(batch.device().borrow_queue(image->view().cuda_stream,
                                                               image->view().planes[0]));
        for (const auto &stream : streams_)
            order(*stream, batch.queue());
    }

    void end() const {
        for (const auto &stream : streams_)
            order(batch_.queue(), *stream);
    }

private:
    void order(Queue &first, Queue &second) const {
        const std::unique_ptr<Event> event = batch_.device().make_event();
        first.record(*event);
        second.follow(*event);
    }

    Batch &batch_;
    std::vector<std::shared_ptr<Queue>> streams_;
};

// It has no business on the GPU unless one of the pictures lives there.
void copy_alpha_plane(Batch &batch, const Image &source, const Image &target) {
    const Rows rows = plane_copy(target, source, Image::kAlpha);
    if (rows.to == rows.from)
        return;
    if (source.memory() == BW_MEMORY_CUDA || target.memory() == BW_MEMORY_CUDA)
        batch.queue().copy(rows);
    else
        copy_on_host(rows);
}

} // namespace

Canvas canvas_of(const Image &image) {
    Canvas canvas{.colour_count = image.component_count(), .is_rgb = image.is_rgb()};
    for (int i = 0; i < canvas.colour_count; ++i)
        canvas.colours[i] = image.component(i);
    if (image.has_packed_alpha()) {
        canvas.alpha = image.component(Image::kAlpha);
        canvas.alpha.depth = round_up(image.depth(), 8); // It may be padding: copy every bit.
        canvas.alpha.shift = 0;
    }
    return canvas;
}

BinPass plan_binning(Batch &batch, const Canvas &source, const Canvas &target, int levels) {
    const Component &first = source.colours[0];
    const bool deep = first.depth > 8;
    const std::size_t words = static_cast<std::size_t>(first.width) * first.height * (deep ? 2 : 1);
    return {.grid = {divide_up(first.width, kBinRun), first.height},
            .source = source,
            .binning = make_binning(levels, first.depth, source.is_rgb),
            .binned = {batch.allocate<uint32_t>(words), first.width, first.height, deep},
            .target_alpha = target.alpha};
}

void queue_kernels(Batch &batch, const Canvas &source, const Canvas &target, Brush brush) {
    const auto bin = [&] { return plan_binning(batch, source, target, brush.levels); };
    switch (batch.device().backend()) {
    case Backend::reference:
        reference::paint(source, target, brush);
        break;
    case Backend::cpu:
        simd::paint(threads_of(batch.queue()), bin(), target, brush);
        break;
    case Backend::cuda:
        if constexpr (BW_HAVE_CUDA)
            cuda::paint(batch.queue(), bin(), target, brush);
        break;
    case Backend::opencl:
        opencl::paint(batch.queue(), bin(), target, brush);
        break;
    }
}

Delivery queue_painting(Batch &batch, const Image &source, const Image &target, Brush brush) {
    if (describe(source) != describe(target))
        fail(BW_ERROR_ARGUMENT, "the source is {}, but the target is {}", describe(source),
             describe(target));

    const CallerStreams streams(batch, {&source, &target});
    const Image readable = make_readable(batch, source, source.plane_count());
    Delivery delivery(batch, target);
    queue_kernels(batch, canvas_of(readable), canvas_of(delivery.canvas()), brush);
    delivery.queue_download(batch);
    if (source.has_alpha_plane())
        copy_alpha_plane(batch, source, target);
    streams.end();
    return delivery;
}

} // namespace bw::paint
