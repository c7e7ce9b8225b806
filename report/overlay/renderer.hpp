// Draws a field onto its picture, on the GPU if that is where the picture is and else on the CPU.
#pragma once

#include "base/image.hpp"
#include "me_core/passes/prediction.h"
#include "report/field.hpp"
#include "report/overlay/figures.hpp"
#include "report/settings.hpp"
#include "runtime/batch.hpp"

#include <deque>

namespace bw::report {

class OverlayRenderer {
public:
    // `pool` is that of the engine's device.
    OverlayRenderer(const Settings &settings, std::shared_ptr<BufferPool> pool);

    // What the option `show` needs of a picture that may become a reference; null if nothing.
    std::shared_ptr<const ColourCopy> keep_colours(const Image &image);

    // For a canvas in CUDA memory this only queues the work, in the canvas's stream.
    void draw(const Field &field, const Image &canvas);

private:
    Batch batch_beside(const Image &image);
    Image bring_reference(Batch &batch, const std::shared_ptr<const ColourCopy> &copy);
    void compensate(Batch &batch, const Field &field, const Image &canvas);
    void overlay(Batch &batch, const Field &field, const Image &canvas);

    Drawing drawing_;
    Show show_;
    int threads_;
    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<BufferPool> host_pool_; // Under a GPU engine, made on first use.

    std::vector<ChosenBlock> blocks_;
    std::vector<me::PredictedBlock> predicted_blocks_;
    DisplayList list_;
    struct {
        std::size_t blocks = 0, primitives = 0, starts = 0, entries = 0;
    } capacities_; // Of the uploads, in items.
    std::deque<Batch> in_flight_;
};

} // namespace bw::report
