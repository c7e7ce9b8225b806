// An engine's log, which ends in the host program's callback.
#pragma once

#include <blockwarp/core.h>

#include <memory>
#include <mutex>
#include <string_view>

namespace bw {

// Messages arrive as printable() makes them. Any thread may log, and a log and its copies make one
// call to the callback at a time.
class Log {
public:
    explicit Log(bw_log_fn callback = nullptr, void *opaque = nullptr)
        : callback_(callback), opaque_(opaque) {}

    void error(std::string_view message) const noexcept { write(BW_LOG_ERROR, message); }
    void warning(std::string_view message) const noexcept { write(BW_LOG_WARNING, message); }
    void info(std::string_view message) const noexcept { write(BW_LOG_INFO, message); }
    void debug(std::string_view message) const noexcept { write(BW_LOG_DEBUG, message); }

private:
    void write(bw_log_level level, std::string_view message) const noexcept;

    bw_log_fn callback_;
    void *opaque_;
    std::shared_ptr<std::mutex> turn_ = std::make_shared<std::mutex>();
};

} // namespace bw
