// Turns a sequence of frames into searches, and keeps several of them in flight.
// include/blockwarp/motion.h has the contract of send and receive.
#pragma once

#include "me_core/engine.hpp"
#include "me_core/pacing.hpp"
#include "runtime/failure_latch.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/stream_end.hpp"
#include "runtime/window.hpp"

namespace bw::me {

class Stream {
public:
    explicit Stream(Engine &engine);

    // The number that the next frame will get.
    [[nodiscard]] int64_t next_number() const { return next_number_; }
    void number_from(int64_t number) { next_number_ = number; }

    // False if fields have to be received first.
    [[nodiscard]] bool send(const Image &image, double time);
    void end();
    // Blocks until the oldest frame in flight is done.
    void wait();
    // Nothing if there is none to give yet, or none left.
    std::optional<Field> receive();
    [[nodiscard]] bool is_drained() const { return end_.is_set() && is_empty(); }
    [[nodiscard]] bool has_failed() const { return failure_.is_set(); }

private:
    struct Frame {
        std::shared_ptr<const Picture> picture;
        int64_t number;
        double time;

        [[nodiscard]] bool is_like(const Frame &other) const {
            return picture->is_comparable_with(*other.picture);
        }
    };

    [[nodiscard]] bool is_empty() const { return window_.is_done() && pipeline_.empty(); }
    void pace_for(const Image &image);
    void submit_what_is_ready();
    Field queue_field(Batch &batch, const Window<Frame> &frames) const;

    Engine &engine_;
    SlidingWindow<Frame> window_;
    Pipeline<Field> pipeline_;
    Pacing pacing_;
    Pipeline<Field>::Pools picture_pools_, search_pools_; // For each of the pipeline's slots.
    int64_t next_number_ = 0;
    StreamEnd end_;
    FailureLatch failure_;
};

} // namespace bw::me
