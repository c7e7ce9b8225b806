#include "base/log.hpp"

#include "base/printable.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <mutex>
#include <string>

namespace bw {
namespace {

bw_log_level public_level(spdlog::level::level_enum level) {
    switch (level) {
    case spdlog::level::err:
        return BW_LOG_ERROR;
    case spdlog::level::warn:
        return BW_LOG_WARNING;
    case spdlog::level::info:
        return BW_LOG_INFO;
    default:
        return BW_LOG_DEBUG;
    }
}

class CallbackSink final : public spdlog::sinks::base_sink<std::mutex> {
public:
    CallbackSink(bw_log_fn callback, void *opaque) : callback_(callback), opaque_(opaque) {}

protected:
    void sink_it_(const spdlog::details::log_msg &message) override {
        const std::string line = printable({message.payload.data(), message.payload.size()});
        callback_(opaque_, public_level(message.level), line.c_str());
    }
    void flush_() override {}

private:
    bw_log_fn callback_;
    void *opaque_;
};

} // namespace

// The logger stays out of spdlog's global registry, which belongs to the host program.
Log::Log(bw_log_fn callback, void *opaque)
    : logger_(std::make_shared<spdlog::logger>("blockwarp")) {
    if (callback)
        logger_->sinks().push_back(std::make_shared<CallbackSink>(callback, opaque));
    logger_->set_level(callback ? spdlog::level::debug : spdlog::level::off);
    logger_->set_error_handler([](const std::string &) {}); // The default one prints.
}

void Log::error(std::string_view message) const noexcept {
    logger_->log(spdlog::level::err, message);
}

void Log::warning(std::string_view message) const noexcept {
    logger_->log(spdlog::level::warn, message);
}

void Log::info(std::string_view message) const noexcept {
    logger_->log(spdlog::level::info, message);
}

void Log::debug(std::string_view message) const noexcept {
    logger_->log(spdlog::level::debug, message);
}

} // namespace bw
