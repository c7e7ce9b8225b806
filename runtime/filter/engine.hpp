// Runs any filter on one device: as a stream, or for results in any order. The contract of each
// call is in include/blockwarp/filter.h. Calls must take turns.
#pragma once

#include "runtime/failure_latch.hpp"
#include "runtime/filter/clock.hpp"
#include "runtime/filter/filter.hpp"
#include "runtime/filter/result.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/stream_end.hpp"

#include <optional>

namespace bw {

// A caller's frame: the times and the number of `frame`, and its checked picture.
struct FilterInput {
    bw_frame frame;
    Image image;
};

// The filter's timing. A filter that sets the rate gets at least one later frame, whose timestamp
// ends the current frame.
Timing timing_of(const Filter &filter);

class FilterEngine {
public:
    FilterEngine(const FilterType &type, OptionValues values, std::shared_ptr<BufferPool> pool);

    void adjust(std::string_view options);

    // False if results have to be received first.
    [[nodiscard]] bool send(const FilterInput &input);
    void end();
    // Blocks until the oldest frame in flight is done.
    void wait();
    // Null if there is none to give yet, or none left.
    std::unique_ptr<Result> receive();
    [[nodiscard]] bool is_drained() const { return end_.is_set() && is_empty(); }

    // The first and the last frame that result `number` depends on.
    [[nodiscard]] std::pair<int64_t, int64_t> needs(int64_t number, bw_rational source_rate) const;
    // Queues the work. Waiting for it need not take turns with other calls.
    Pending<std::unique_ptr<Result>> render(int64_t number, std::span<const FilterInput> inputs);

private:
    using Position = ResultClock::Position;

    [[nodiscard]] bool is_empty() const { return window_.is_done() && pipeline_.empty(); }
    // Whether a frame is read after the call that brought it has returned.
    [[nodiscard]] bool keeps_frames() const;
    [[nodiscard]] Frame describe(const FilterInput &input, int64_t number) const;
    void upload(Frame &frame);
    void check_order(const Frame &before, const Frame &after) const;
    [[nodiscard]] Position end_of(std::span<const Frame> from_current, Position last_span) const;
    std::unique_ptr<Result> queue_result(Batch &batch, const Filter &filter,
                                         const Window<Frame> &frames, int64_t number,
                                         Position end) const;
    void submit_what_is_ready();
    void advance();

    const FilterType &type_;
    OptionValues values_;
    std::shared_ptr<const Filter> filter_;
    Timing timing_;
    std::optional<ResultClock> clock_; // If the filter sets the rate.
    int depth_;
    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> uploads_;
    std::deque<std::weak_ptr<Pixels>> staged_; // The latest uploads from ordinary memory.

    SlidingWindow<Frame> window_;
    int64_t frames_sent_ = 0;
    int64_t results_of_current_ = 0; // That have been submitted.
    Position last_span_ = 0;         // The time for which the frame before the current is shown.
    StreamEnd end_;
    FailureLatch failure_;

    std::map<int64_t, Frame> near_last_render_;
    Pipeline<std::unique_ptr<Result>> pipeline_;
};

} // namespace bw
