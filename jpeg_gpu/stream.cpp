#include "jpeg_gpu/stream.hpp"

namespace bw::jpeg {

bool Stream::is_full() const {
    return std::ssize(slots_) == engine_.settings().device.async_depth;
}

bool Stream::send(Request request) {
    const std::scoped_lock lock(mutex_);
    end_.lift(slots_.empty());
    if (is_full())
        return false;
    if (workers_.size() <= slots_.size() && std::ssize(workers_) < engine_.threads())
        workers_.emplace_back([this](const std::stop_token &stop) { work(stop); });
    engine_.record_streams({&request, 1});
    std::vector<uint8_t> bytes(request.bytes.begin(), request.bytes.end());
    request.bytes = bytes;
    slots_.push_back({std::move(bytes), std::move(request)});
    sent_.notify_one();
    return true;
}

void Stream::end() {
    const std::scoped_lock lock(mutex_);
    end_.set();
}

bw_status Stream::receive(Request &request) {
    std::unique_lock lock(mutex_);
    decoded_.wait(lock, [&] {
        return slots_.empty() || slots_.front().done || !(end_.is_set() || is_full());
    });
    if (slots_.empty())
        return end_.is_set() ? BW_END : BW_AGAIN;
    if (!slots_.front().done)
        return BW_AGAIN;
    request = std::move(slots_.front().request);
    request.bytes = {};
    slots_.pop_front();
    --taken_;
    return BW_OK;
}

void Stream::work(const std::stop_token &stop) {
    std::unique_lock lock(mutex_);
    while (sent_.wait(lock, stop, [&] { return taken_ < slots_.size(); }) &&
           !stop.stop_requested()) {
        Slot &slot = slots_[taken_++];
        lock.unlock();
        try {
            engine_.decode({&slot.request, 1});
        } catch (...) {
            slot.request.failure = std::current_exception();
        }
        lock.lock();
        slot.done = true;
        decoded_.notify_all();
    }
}

} // namespace bw::jpeg
