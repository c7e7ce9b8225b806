#include "report/overlay/renderer.hpp"

#include "base/fail.hpp"
#include "report/overlay/no_residual.h"
#include "report/overlay/palette.hpp"
#include "runtime/host.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <bit>

namespace bw::report {

// A whole picture, kept in the kind of memory that it came in.
class ColourCopy {
public:
    ColourCopy(Batch batch, const Image &image)
        : batch_(std::move(batch)), image_(copy_to_device(batch_, image, Planes::colours)) {
        batch_.seal();
    }

    [[nodiscard]] const Batch &copying() const { return batch_; }
    [[nodiscard]] const Image &image() const { return image_; }

private:
    Batch batch_;
    Image image_;
};

namespace {

using me::PredictedBlock;

// A caller whose stream falls this many drawings behind is made to wait, which bounds the memory.
constexpr std::size_t kMaxDrawingsInFlight = 32;

// The format may change within a stream, and then some components have nothing to predict them.
bool can_predict(const Image &canvas, const Image &reference, int index) {
    if (index >= reference.component_count() || reference.is_rgb() != canvas.is_rgb() ||
        reference.depth() != canvas.depth())
        return false;
    const Component ours = canvas.component(index);
    const Component theirs = reference.component(index);
    return ours.log2_step_x == theirs.log2_step_x && ours.log2_step_y == theirs.log2_step_y;
}

PredictedBlock predicted_block(const Field &field, const ChosenBlock &block) {
    PredictedBlock predicted{.x = block.first().x,
                             .y = block.first().y,
                             .width = block.first().width,
                             .height = block.first().height};
    for (const bw_block *match : block.matches) {
        if (!match)
            continue;
        const auto reference = field.references.find(match->reference);
        if (reference == field.references.end() || !reference->second)
            fail(BW_ERROR_ARGUMENT, "show: the field is from an engine that kept no colours");
        predicted.source[predicted.count] = std::distance(field.references.begin(), reference);
        predicted.vector[predicted.count++] = me::make_vector(match->mv.x, match->mv.y);
    }
    return predicted;
}

// A list's length differs from frame to frame. Its uploads take buffers of a `capacity` that only
// grows, so that the pool can serve them.
template <class T>
const T *readable(Batch &batch, std::span<const T> items, std::size_t &capacity) {
    if (batch.device().is_host())
        return items.data();
    capacity = std::max(capacity, std::bit_ceil(items.size()));
    return upload(batch, items, capacity);
}

} // namespace

OverlayRenderer::OverlayRenderer(const Settings &settings, std::shared_ptr<BufferPool> pool)
    : drawing_(settings.draw),
      show_(settings.show),
      threads_(settings.search.device.threads),
      pool_(std::move(pool)),
      host_pool_(pool_->device().is_host() ? pool_ : nullptr) {}

// Two trips over the bus would cost a host picture more than drawing on it where it is.
Batch OverlayRenderer::batch_beside(const Image &image) {
    if (image.memory() == BW_MEMORY_CUDA)
        return batch_for(image, pool_, nullptr);
    if (!host_pool_)
        host_pool_ = std::make_shared<BufferPool>(open_host_device(Backend::cpu, threads_));
    return {host_pool_, host_pool_->device().make_queue()};
}

std::shared_ptr<const ColourCopy> OverlayRenderer::keep_colours(const Image &image) {
    if (show_ == Show::source)
        return nullptr;
    return std::make_shared<ColourCopy>(batch_beside(image), image);
}

void OverlayRenderer::draw(const Field &field, const Image &canvas) {
    if (field.memory != BW_MEMORY_HOST)
        fail(BW_ERROR_ARGUMENT, "a field that was left on the device cannot be drawn");
    if (canvas.width() != field.width || canvas.height() != field.height)
        fail(BW_ERROR_ARGUMENT, "the field is {}x{}, but the canvas is {}x{}", field.width,
             field.height, canvas.width(), canvas.height());
    if (!drawing_.any() && show_ == Show::source)
        return;
    make_room(in_flight_, kMaxDrawingsInFlight);

    Batch batch = batch_beside(canvas);
    list_chosen_blocks(field, blocks_);
    if (show_ != Show::source)
        compensate(batch, field, canvas);
    if (drawing_.any() && !blocks_.empty())
        overlay(batch, field, canvas);
    batch.seal();
    if (!batch.device().is_host())
        in_flight_.push_back(std::move(batch));
}

Image OverlayRenderer::bring_reference(Batch &batch,
                                       const std::shared_ptr<const ColourCopy> &copy) {
    const Image &image = copy->image();
    if (image.memory() != BW_MEMORY_CUDA)
        return make_readable(batch, image, Planes::colours);
    if (&copy->copying().device() != &pool_->device())
        fail(BW_ERROR_ARGUMENT, "show: the field is from another engine");
    if (!batch.device().is_host()) {
        batch.keep(copy);
        batch.follow(copy->copying());
        return image;
    }

    Batch download(pool_, pool_->device().make_queue());
    download.follow(copy->copying());
    Image on_host = image;
    for (int plane = 0; plane < image.plane_count(); ++plane) {
        const std::size_t bytes = image.row_bytes(plane) * image.rows(plane); // Copies are packed.
        void *data = batch.allocate<std::byte>(bytes);
        download.queue().copy_bytes(data, image.view().planes[plane], bytes);
        on_host.move_plane(plane, data, image.view().strides[plane], BW_MEMORY_HOST);
    }
    download.queue().finish();
    return on_host;
}

void OverlayRenderer::compensate(Batch &batch, const Field &field, const Image &canvas) {
    std::vector<Image> references;
    references.reserve(field.references.size());
    for (const auto &[distance, copy] : field.references)
        if (copy)
            references.push_back(bring_reference(batch, copy));
    predicted_blocks_.clear();
    for (const ChosenBlock &block : blocks_)
        predicted_blocks_.push_back(predicted_block(field, block));
    const PredictedBlock *blocks =
        blocks_.empty() ? nullptr
                        : readable<PredictedBlock>(batch, predicted_blocks_, capacities_.blocks);

    for (int index = 0; index < canvas.component_count(); ++index) {
        const Component component = canvas.component(index);
        const auto predicts = [&](const Image &image) { return can_predict(canvas, image, index); };
        if (!blocks || !std::ranges::all_of(references, predicts)) {
            // It predicts itself.
            if (show_ == Show::residual)
                run(batch, NoResidualPass{{1, component.height}, component});
            continue;
        }
        const ValueRange range = value_range(canvas, index);
        me::PredictionPass pass{.grid = {static_cast<int>(blocks_.size()), 1},
                                .blocks = blocks,
                                .canvas = component,
                                .taps =
                                    index == 0 || canvas.is_rgb() ? me::kLumaTaps : me::kChromaTaps,
                                .residual = show_ == Show::residual,
                                .lowest = range.lowest,
                                .highest = range.highest};
        std::ranges::transform(references, pass.references,
                               [&](const Image &image) { return image.component(index); });
        run(batch, pass);
    }
}

void OverlayRenderer::overlay(Batch &batch, const Field &field, const Image &canvas) {
    list_.start(field.width, field.height);
    Figures figures(list_, field, blocks_);
    const int side = blocks_[0].matches[0] ? 0 : 1;
    const bool is_dense = drawing_.flow && field.dense_step == 1 && field.dense_planes[side];
    if (drawing_.flow && !is_dense)
        figures.add_flow();
    if (drawing_.cost)
        figures.add_costs(field.model.metric, field.depth, drawing_.flow);
    if (drawing_.confidence)
        figures.add_confidence(drawing_.flow);
    if (drawing_.blocks)
        figures.add_partition(drawing_.arrows);
    if (drawing_.arrows)
        figures.add_arrows();
    list_.sort_into_bins();

    CompositePass pass{.grid = list_.bins(),
                       .component_count = canvas.component_count(),
                       .is_rgb = canvas.is_rgb(),
                       .gray_under = drawing_.fills(),
                       .primitives = readable(batch, list_.primitives(), capacities_.primitives),
                       .starts = readable(batch, list_.starts(), capacities_.starts),
                       .entries = readable(batch, list_.entries(), capacities_.entries)};
    if (is_dense) {
        const std::span<const float> planes(field.dense_planes[side]->data<float>(),
                                            std::size_t{2} * field.width * field.height);
        pass.flow = batch.device().is_host() ? planes.data() : upload(batch, planes);
        pass.flow_sign = side == 0 ? -1 : 1;
        pass.wheel = make_wheel(std::max(field.width, field.height));
    }
    for (int index = 0; index < pass.component_count; ++index) {
        pass.canvas[index] = canvas.component(index);
        pass.weights[index] = colour_weights(canvas, index);
    }
    run(batch, pass);
}

} // namespace bw::report
