#include "painterly/plan.hpp"

#include "base/fail.hpp"
#include "painterly/passes/on_host.hpp"
#include "painterly/strips.hpp"
#include "runtime/host.hpp"

namespace bw::paint {
namespace {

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

// Copies on the CPU, unless one of the pictures is in CUDA memory.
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

// The host looks for itself where that saves its own kernels work, or saves a plane's upload.
Opacity opacity_on_device(Batch &batch, const Image &source, const Image &readable) {
    Opacity opacity = opacity_of(readable);
    const bool has_plane_on_host = source.has_alpha_plane() && source.memory() != BW_MEMORY_CUDA;
    if (!opacity.alpha.data || !(batch.device().is_host() || has_plane_on_host))
        return opacity;
    if (is_opaque(source))
        return {};
    if (has_plane_on_host) {
        bw_image gray = source.view();
        gray.format = BW_FORMAT_GRAY;
        gray.planes[0] = gray.planes[Image::kAlpha];
        gray.strides[0] = gray.strides[Image::kAlpha];
        opacity.alpha = make_readable(batch, Image(gray), Planes::luma).component(0);
    }
    return opacity;
}

BinPass plan_binning(Batch &batch, const Canvas &source, const Canvas &target, int levels) {
    const Component &first = source.colours[0];
    const bool deep = first.depth > 8;
    const std::size_t pixels = static_cast<std::size_t>(first.width) * first.height;
    BinnedPicture binned{batch.allocate<uint32_t>(pixels * (deep ? 2 : 1)), first.width,
                         first.height, deep};
    if (source.opacity.alpha.data)
        binned.weights = batch.allocate<uint16_t>(pixels);
    if (binned.weights && !batch.device().is_host()) {
        binned.needs_weights = batch.allocate<uint32_t>(1);
        batch.queue().fill(binned.needs_weights, 0, sizeof(uint32_t));
    }
    return {.grid = {divide_up(first.width, kBinRun), first.height},
            .source = source,
            .binning = make_binning(levels, first.depth, source.is_rgb),
            .binned = binned,
            .target_alpha = target.alpha};
}

void paint_binned(Batch &batch, const BinPass &bin, const Canvas &target, Brush brush) {
    run(batch, bin);
    if (batch.device().is_host())
        run(batch, TilesPass{bin.binned, target, brush});
    else
        run_strips(batch, {.binned = bin.binned, .target = target, .brush = brush});
}

void queue_fields(Batch &batch, const Image &source, const Opacity &opacity, const Image &target,
                  Brush brush) {
    Canvas from = canvas_of(source);
    Canvas to = canvas_of(target);
    to.opacity = from.opacity = opacity;
    const std::vector<Canvas> sources = fields_of(from, source.view().field_order);
    const std::vector<Canvas> targets = fields_of(to, source.view().field_order);
    for (std::size_t field = 0; field < sources.size(); ++field) {
        if (batch.device().backend() == Backend::reference)
            run(batch, ReferencePass{sources[field], targets[field], brush});
        else
            paint_binned(batch, plan_binning(batch, sources[field], targets[field], brush.levels),
                         targets[field], brush);
    }
}

Delivery queue_painting(Batch &batch, const Image &source, const Image &target, Brush brush) {
    if (!source.has_layout_of(target))
        fail(BW_ERROR_ARGUMENT, "the source is {}, but the target is {}", source.describe(),
             target.describe());

    const CallerStreams streams(batch, {&source, &target});
    const Image readable = make_readable(batch, source, Planes::colours);
    Delivery delivery(batch, target);
    queue_fields(batch, readable, opacity_on_device(batch, source, readable), delivery.canvas(),
                 brush);
    delivery.queue_download(batch);
    if (source.has_alpha_plane())
        copy_alpha_plane(batch, source, target);
    streams.end();
    return delivery;
}

} // namespace bw::paint
