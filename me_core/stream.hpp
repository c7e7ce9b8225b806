// Turns a sequence of frames into searches: finds each one's references, keeps several in flight,
// and dumps the fields. include/blockwarp/motion.h has the contract of send and receive.
#pragma once

#include "me_core/dump/dump.hpp"
#include "me_core/engine.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/stream_end.hpp"

#include <deque>
#include <exception>

namespace bw::me {

class Stream {
public:
    Stream(Engine &engine, Log log);

    void resume(int64_t first_frame);
    // False if fields have to be received first.
    [[nodiscard]] bool send(const Image &image, double time);
    void end();
    // Null if there is none to give yet, or none left.
    std::unique_ptr<Field> receive();
    [[nodiscard]] bool is_drained() const { return end_.is_set() && is_empty(); }

    // Publishes the dump, unless the stream has failed. Throws only what has not been thrown
    // before.
    void close_dump();

private:
    struct Frame {
        std::shared_ptr<const Picture> picture;
        int64_t number;
        double time;
    };

    [[nodiscard]] bool is_empty() const { return waiting_.empty() && pipeline_.empty(); }
    void start();
    void begin_again();
    // Runs a step whose failure ends the stream.
    template <class Step>
    auto vital(const Step &step);
    std::unique_ptr<Field> next_field();
    void submit_what_is_ready();
    [[nodiscard]] Search search_for_next() const;

    Engine &engine_;
    Log log_;
    std::size_t earlier_wanted_, later_wanted_;
    std::deque<Frame> earlier_; // Submitted, and kept as references; the latest first.
    std::deque<Frame> waiting_; // Not yet submitted; the earliest first.
    Pipeline<std::unique_ptr<Field>> pipeline_;
    std::unique_ptr<Dump> dump_;
    std::exception_ptr failure_;
    int64_t next_number_ = 0;
    bool resumed_ = false, started_ = false;
    StreamEnd end_;
};

} // namespace bw::me
