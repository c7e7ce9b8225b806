// Writes motion fields to a file, on a thread of its own.
#pragma once

#include "base/home_process.hpp"
#include "base/log.hpp"
#include "report/dump/flow.hpp"
#include "report/dump/format.hpp"

#include <memory>
#include <string>

namespace bw::output {
class Guard;
}

namespace bw::report {

// One thread at a time may use a dump. After a failure it writes nothing more, and its file holds
// the whole frames that came before. In a forked child its calls fail, and it touches no file.
class Dump {
public:
    enum class Mode { replace, resume };

    // Throws if `path` names no format, cannot be written, or is being written by another dump.
    Dump(const std::string &path, Mode mode, const output::Guard &guard);
    // With the rules of bw_dump_open().
    Dump(const std::string &path, Mode mode, const Log &log = Log());
    // Abandons a dump that was not closed: writes what is queued, but replaces no older dump.
    ~Dump();

    // Queues a copy of a field in host memory. Blocks only while the queue is full. Rethrows the
    // failure of an earlier frame.
    void write(const FieldView &field);

    // Blocks until what is queued has been written, and throws if anything failed.
    void flush();

    // The same, and publishes the dump. May be called again.
    void close();

private:
    class Worker;
    HomeProcess home_;
    std::unique_ptr<Worker> worker_;
};

} // namespace bw::report
