#include "runtime/awaited.hpp"

#include <chrono>
#include <thread>

namespace bw {

void Awaited::start(Batch batch) {
    batch.seal();
    batch_.emplace(std::move(batch));
}

bool Awaited::wait(bool block) {
    // Each nap costs two context switches, so a long wait takes longer ones.
    constexpr std::chrono::microseconds kFirstNap{200}, kLongestNap{2000};
    for (auto nap = kFirstNap; !ready_; nap = std::min(nap + nap / 4, kLongestNap)) {
        if (const std::scoped_lock lock(waiting_); !batch_ || batch_->done()) {
            batch_.reset();
            ready_ = true;
            break;
        }
        if (!block)
            return false;
        std::this_thread::sleep_for(nap);
    }
    return true;
}

} // namespace bw
