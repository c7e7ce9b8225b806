// An engine's log, which ends in the host program's callback.
#pragma once

#include <blockwarp/core.h>

#include <memory>
#include <string_view>

namespace spdlog {
class logger;
}

namespace bw {

// Messages arrive as printable() makes them. Copies share one logger. Safe to use from any thread.
class Log {
public:
    explicit Log(bw_log_fn callback = nullptr, void *opaque = nullptr);

    void error(std::string_view message) const noexcept;
    void warning(std::string_view message) const noexcept;
    void info(std::string_view message) const noexcept;
    void debug(std::string_view message) const noexcept;

private:
    std::shared_ptr<spdlog::logger> logger_;
};

} // namespace bw
