#include "painterly/engine.hpp"

#include "painterly/plan.hpp"

namespace bw::paint {

Engine::Engine(OptionValues values, const std::shared_ptr<BufferPool> &pool)
    : values_(std::move(values)),
      singles_(pool, read_device_options(values_).async_depth),
      stream_(pool, read_device_options(values_).async_depth) {}

void Engine::submit(Pipeline<Delivery> &pipeline, const Image &source, const Image &target) const {
    pipeline.submit(
        [&](Batch &batch) { return queue_painting(batch, source, target, read_brush(values_)); });
}

// Between CUDA pictures the caller's streams keep the order, and only the buffers wait here.
void Engine::paint(const Image &source, const Image &target) {
    while (singles_.full() || singles_.ready())
        singles_.collect();
    submit(singles_, source, target);
    if (source.memory() != BW_MEMORY_CUDA || target.memory() != BW_MEMORY_CUDA)
        while (!singles_.empty())
            singles_.collect().finish();
}

bool Engine::send(const Image &source, const Image &target) {
    end_.lift(stream_.empty());
    if (stream_.full())
        return false;
    submit(stream_, source, target);
    return true;
}

bool Engine::receive() {
    if (!stream_.is_due(end_.is_set()))
        return false;
    stream_.collect().finish();
    return true;
}

} // namespace bw::paint
