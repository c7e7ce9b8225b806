// Passes the library's errors and its log on to blockwarp._errors.
#pragma once

#include <blockwarp/core.h>
#include <nanobind/nanobind.h>

#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace bw::python {

// Call it once, as the module is loaded.
void translate_errors();

// Fit for a terminal, though the message may quote a path in any encoding.
nanobind::str text(const std::string &message);

// The library's threads only queue their lines: one that waited for the GIL would deadlock with a
// destructor that holds it.
class Log {
public:
    // A bw_log_fn, whose `opaque` is a Log.
    static void queue_line(void *opaque, bw_log_level level, const char *message);
    // Needs the GIL.
    void flush();

private:
    std::mutex mutex_;
    std::vector<std::pair<int, std::string>> lines_;
};

} // namespace bw::python
