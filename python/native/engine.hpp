// Runs an engine's calls without the GIL, and passes its log on to Python's.
#pragma once

#include <blockwarp/blockwarp.hpp>
#include <nanobind/nanobind.h>

#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace bw::python {

// A message may quote a path in any encoding, or be cut within a character.
inline nanobind::str text(const std::string &message) {
    return nanobind::steal<nanobind::str>(
        PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

// `Handle` is one of the C++ API's engines. The library's threads only queue their lines: one that
// waited for the GIL would deadlock with a destructor that holds it.
template <class Handle>
class Engine {
public:
    explicit Engine(const nanobind::bytes &options) {
        const bw_host host{.size = sizeof host, .log = queue_line, .log_opaque = this};
        const std::string copy(options.c_str(), options.size());
        {
            const nanobind::gil_scoped_release released;
            handle_.emplace(copy, &host);
        }
        flush_log();
    }

    // `work` takes the handle, and must touch nothing of Python's.
    template <class Work>
    auto call(const Work &work) {
        const auto released_work = [&] {
            const nanobind::gil_scoped_release released;
            return work(*handle_);
        };
        if constexpr (std::is_void_v<decltype(released_work())>) {
            released_work();
            flush_log();
        } else {
            auto result = released_work();
            flush_log();
            return result;
        }
    }

private:
    static void queue_line(void *opaque, bw_log_level level, const char *message) {
        auto &engine = *static_cast<Engine *>(opaque);
        const std::scoped_lock lock(engine.mutex_);
        engine.lines_.emplace_back(level, message);
    }

    void flush_log() {
        std::unique_lock lock(mutex_);
        const auto lines = std::exchange(lines_, {});
        lock.unlock();
        for (const auto &[level, line] : lines)
            nanobind::module_::import_("blockwarp._errors").attr("log")(level, text(line));
    }

    std::mutex mutex_;
    std::vector<std::pair<int, std::string>> lines_;
    std::optional<Handle> handle_; // Last, since it may log as it is destroyed.
};

} // namespace bw::python
