// Keeps several frames in flight, each on a queue of its own, and hands them back in order.
#pragma once

#include "runtime/batch.hpp"

#include <deque>
#include <utility>
#include <vector>

namespace bw {

// Work that has been queued, and the result that it fills in.
template <class Result>
struct Pending {
    Result result;
    Batch batch; // Last, so that it waits before the result is destroyed.
};

template <class Result>
class Pipeline {
public:
    using Pools = std::vector<std::shared_ptr<BufferPool>>;

    Pipeline(const std::shared_ptr<BufferPool> &pool, int depth) {
        reshape(depth, Pools(depth, pool));
    }

    // From now on frames take turns in a slot for each of `pools`, which may be more than `depth`.
    void reshape(int depth, Pools pools) {
        while (queues_.size() < pools.size())
            queues_.push_back(pools.front()->device().make_queue());
        pools_ = std::move(pools);
        depth_ = depth;
        next_slot_ %= pools_.size();
    }

    [[nodiscard]] bool empty() const { return in_flight_.empty(); }
    [[nodiscard]] bool full() const { return std::ssize(in_flight_) >= depth_; }
    // Whether collect() would return without waiting.
    [[nodiscard]] bool ready() const { return !empty() && in_flight_.front().batch.done(); }
    // Whether a stream gives its oldest frame now. It waits for one only if it can take no more.
    [[nodiscard]] bool is_due(bool stream_has_ended) const {
        return !empty() && (stream_has_ended || full() || ready());
    }

    // `record` queues one frame's work in the Batch that it is given, and returns the Result.
    template <class Record>
    Pending<Result> start(const Record &record) {
        Batch batch(pools_[next_slot_], queues_[next_slot_]);
        Result result = record(batch);
        batch.seal();
        next_slot_ = (next_slot_ + 1) % pools_.size();
        return {std::move(result), std::move(batch)};
    }

    // The same for a frame that collect() will give. Unless full().
    template <class Record>
    void submit(const Record &record) {
        in_flight_.push_back(start(record));
    }

    // Makes ready() true, unless empty().
    void wait() const {
        if (!empty())
            in_flight_.front().batch.wait();
    }

    // Unless empty(). Waits for the oldest frame.
    Result collect() {
        wait();
        Result result = std::move(in_flight_.front().result);
        in_flight_.pop_front();
        return result;
    }

private:
    int depth_ = 0;
    Pools pools_;
    std::vector<std::shared_ptr<Queue>> queues_;
    std::size_t next_slot_ = 0;
    std::deque<Pending<Result>> in_flight_;
};

} // namespace bw
