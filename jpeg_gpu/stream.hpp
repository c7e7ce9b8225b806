// Decodes files in the background, and hands them back in order. include/blockwarp/jpeg.h has the
// contract of send and receive. Safe to use from any thread.
#pragma once

#include "jpeg_gpu/engine.hpp"
#include "runtime/stream_end.hpp"

#include <deque>
#include <thread>

namespace bw::jpeg {

class Stream {
public:
    explicit Stream(Engine &engine) : engine_(engine) {}

    // False if results have to be received first.
    [[nodiscard]] bool send(Request request);
    void end();
    // BW_OK if it has set `request`, BW_AGAIN or BW_END.
    bw_status receive(Request &request);

private:
    struct Slot {
        std::vector<uint8_t> bytes;
        Request request;
        bool done = false;
    };

    [[nodiscard]] bool is_full() const;
    void work(const std::stop_token &stop);

    Engine &engine_;
    std::mutex mutex_;
    std::condition_variable_any sent_, decoded_;
    std::deque<Slot> slots_;
    std::size_t taken_ = 0; // How many slots, from the front, workers have begun.
    StreamEnd end_;
    std::vector<std::jthread> workers_; // Last, so that they stop first.
};

} // namespace bw::jpeg
