// Runs an engine's calls without the GIL, and passes its log on to Python's.
#pragma once

#include "gil.hpp"
#include "messages.hpp"

#include <blockwarp/blockwarp.hpp>
#include <nanobind/nanobind.h>

#include <concepts>
#include <string>
#include <type_traits>

namespace bw::python {

// `Handle` is one of the C++ API's engines.
template <class Handle>
class Engine {
public:
    // `texts` are Python's bytes: the options, and before them the name of a filter.
    template <std::same_as<nanobind::bytes>... Texts>
    explicit Engine(const Texts &...texts) : handle_(start(std::string(texts.c_str())...)) {
        log_.flush();
    }

    // `work` takes the handle, and must touch nothing of Python's.
    template <class Work>
    auto call(const Work &work) {
        const auto on_handle = [&] { return work(handle_); };
        if constexpr (std::is_void_v<decltype(on_handle())>) {
            without_gil(this, on_handle);
            log_.flush();
        } else {
            auto result = without_gil(this, on_handle);
            log_.flush();
            return result;
        }
    }

private:
    template <class... Texts>
    Handle start(const Texts &...texts) {
        const bw_host host{.size = sizeof host,
                           .log = Log::queue_line,
                           .log_opaque = &log_,
                           .interrupted = is_interrupted};
        return without_gil(this, [&] { return Handle(texts..., &host); });
    }

    Log log_;
    Handle handle_; // Last, since it may log as it is destroyed.
};

} // namespace bw::python
