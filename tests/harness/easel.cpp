#include "tests/harness/easel.hpp"

#include "report/overlay/renderer.hpp"

#include <algorithm>

namespace bw::test {
void paint(const std::shared_ptr<BufferPool> &pool, const Painting &painting, TestPicture &canvas) {
    Batch transfers(pool, pool->device().make_queue());
    const auto place = [&](const TestPicture &picture, bool on_host) {
        return on_host || pool->device().backend() != Backend::cuda
                   ? picture.view()
                   : mirror(transfers, picture.view(), BW_MEMORY_CUDA);
    };
    bw_image view = place(canvas, painting.canvas_on_host);
    view.full_range = painting.full_range;
    view.matrix = painting.matrix;
    {
        const report::Settings settings = report::read_settings(painting.options);
        report::OverlayRenderer renderer(settings, pool);
        report::Field field({}, {});
        field.width = view.width;
        field.height = view.height;
        field.blocks = painting.blocks.data();
        field.block_count = painting.blocks.size();
        field.block_size = settings.search.block;
        field.depth = std::min(view.bit_depth, 12);
        field.model = me::cost_model(settings.search, field.depth);
        for (const auto &[distance, picture] : painting.references)
            field.references[distance] =
                renderer.keep_colours(Image(place(*picture, painting.references_on_host)));
        renderer.draw(field, Image(view));
    } // The renderer waits for its work before it goes.

    if (view.memory == BW_MEMORY_CUDA)
        copy_planes(transfers, canvas.view(), view);
}

std::vector<bw_block> block_grid(Shape shape, int size, bw_vector vector, int reference) {
    std::vector<bw_block> blocks;
    for (int y = 0; y < shape.height; y += size)
        for (int x = 0; x < shape.width; x += size)
            blocks.push_back({.x = static_cast<uint16_t>(x),
                              .y = static_cast<uint16_t>(y),
                              .width = static_cast<uint8_t>(std::min(size, shape.width - x)),
                              .height = static_cast<uint8_t>(std::min(size, shape.height - y)),
                              .cu_size = static_cast<uint8_t>(size),
                              .mv = vector,
                              .reference = static_cast<int16_t>(reference),
                              .chosen = 1});
    return blocks;
}

int sample_of(const TestPicture &picture, int x, int y, int component) {
    const Component samples = Image(picture.view()).component(component);
    return load_sample(samples, std::clamp(x, 0, samples.width - 1),
                       std::clamp(y, 0, samples.height - 1));
}

} // namespace bw::test
