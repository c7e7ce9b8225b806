// Keeps several frames in flight, each on a queue of its own, and hands them back in order.
#pragma once

#include "runtime/batch.hpp"

#include <deque>
#include <utility>
#include <vector>

namespace bw {

template <class Result>
class Pipeline {
public:
    Pipeline(std::shared_ptr<BufferPool> pool, int depth) : pool_(std::move(pool)) {
        for (int lane = 0; lane < depth; ++lane)
            queues_.push_back(pool_->device().make_queue());
    }

    [[nodiscard]] bool empty() const { return in_flight_.empty(); }
    [[nodiscard]] bool full() const { return in_flight_.size() == queues_.size(); }
    // Whether collect() would return without waiting.
    [[nodiscard]] bool ready() const { return !empty() && in_flight_.front().batch.done(); }

    // Unless full(). `record` queues one frame's work in the Batch that it is given, and returns
    // the Result that this work fills in.
    template <class Record>
    void submit(const Record &record) {
        Batch batch(pool_, queues_[next_queue_]);
        Result result = record(batch);
        batch.seal();
        in_flight_.push_back({std::move(result), std::move(batch)});
        next_queue_ = (next_queue_ + 1) % queues_.size();
    }

    // Unless empty(). Waits for the oldest frame.
    Result collect() {
        in_flight_.front().batch.wait();
        Result result = std::move(in_flight_.front().result);
        in_flight_.pop_front();
        return result;
    }

private:
    struct Frame {
        Result result;
        Batch batch; // Last, so that it waits before the result is destroyed.
    };

    std::shared_ptr<BufferPool> pool_;
    std::vector<std::shared_ptr<Queue>> queues_;
    std::size_t next_queue_ = 0;
    std::deque<Frame> in_flight_;
};

} // namespace bw
