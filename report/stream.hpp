// A stream of searches whose fields go to the dump, and keep their references' colours for the
// overlays. include/blockwarp/motion.h has the contract of each call.
#pragma once

#include "me_core/stream.hpp"
#include "report/dump/dump.hpp"
#include "report/overlay/renderer.hpp"

namespace bw::report {

class Stream {
public:
    Stream(me::Engine &engine, OverlayRenderer &overlays, std::string dump_path, Log log);

    void resume(int64_t first_frame);
    // False if fields have to be received first.
    [[nodiscard]] bool send(const Image &image, double time);
    void end();
    // Blocks until the oldest frame in flight is done.
    void wait();
    // Null if there is none to give yet, or none left.
    std::unique_ptr<Field> receive();
    [[nodiscard]] bool is_drained() const { return searches_.is_drained(); }

    // Publishes the dump, unless the stream has failed. Throws only what has not been thrown
    // before.
    void close_dump();

private:
    void start();
    std::unique_ptr<Field> next_field();

    const me::Settings &settings_;
    OverlayRenderer &overlays_;
    std::string dump_path_;
    Log log_;
    me::Stream searches_;
    std::map<int64_t, std::shared_ptr<const ColourCopy>> colours_; // By frame number.
    std::unique_ptr<Dump> dump_;
    FailureLatch failure_;
    bool resumed_ = false, started_ = false;
};

} // namespace bw::report
