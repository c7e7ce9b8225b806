// Writes motion fields to a file, on a thread of its own.
#pragma once

#include "me_core/dump/format.hpp"

#include <blockwarp/motion.h>

#include <memory>
#include <string>

namespace bw::me {

// One thread at a time may use a dump. After a failure it writes nothing more, and the file holds
// the whole frames that came before.
class Dump {
public:
    enum class Mode { replace, resume };

    // Throws if `path` names no format, cannot be written, or is being written by another dump.
    Dump(const std::string &path, Mode mode);
    Dump(const Dump &) = delete;
    Dump &operator=(const Dump &) = delete;
    // Writes what is queued, as close() does, but cannot report a failure.
    ~Dump();

    // Queues a copy of a field in host memory. Blocks only while the queue is full. Rethrows the
    // failure of an earlier frame.
    void write(const bw_field &field);

    // Blocks until what is queued has been written, and throws if anything failed.
    void flush();

    // The same, and ends the file. May be called again.
    void close();

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

} // namespace bw::me
