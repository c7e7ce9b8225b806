// Admits the threads that ask for a filter's results in any order. A host may have dozens, but each
// result in flight holds its scratch memory, and the engine keeps its work only near the last
// request. So `depth` results are in flight at most, and those that wait go in the order of their
// numbers. That is done in rounds, so that no number waits for ever.
#pragma once

#include "base/immovable.hpp"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>

namespace bw::api {

class Turnstile {
public:
    // A place among the results in flight.
    class Ticket : public Immovable {
    public:
        // Blocks until this result is the next to be queued.
        Ticket(Turnstile &turnstile, int64_t number) : turnstile_(turnstile) {
            std::unique_lock lock(turnstile.mutex_);
            const auto place = turnstile.waiting_.emplace(turnstile.round_, number);
            turnstile.changed_.wait(lock, [&] {
                return place == turnstile.waiting_.begin() && turnstile.room_ > 0 &&
                       !turnstile.queueing_;
            });
            turnstile.round_ = place->first + 1;
            turnstile.waiting_.erase(place);
            turnstile.queueing_ = this;
            --turnstile.room_;
        }
        ~Ticket() override { give_way(1); }

        void mark_queued() { give_way(0); }

    private:
        void give_way(int freed) {
            const std::scoped_lock lock(turnstile_.mutex_);
            if (turnstile_.queueing_ == this)
                turnstile_.queueing_ = nullptr;
            turnstile_.room_ += freed;
            turnstile_.changed_.notify_all();
        }

        Turnstile &turnstile_;
    };

    explicit Turnstile(int depth) : room_(depth) {}

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::multiset<std::pair<int64_t, int64_t>> waiting_; // Each one's round and number.
    int64_t round_ = 0;                                  // That newcomers join.
    int room_;
    const Ticket *queueing_ = nullptr;
};

} // namespace bw::api
