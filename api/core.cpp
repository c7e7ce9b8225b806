// The version, the last error, and the engines' options.
#include "api/boundary.hpp"
#include "base/printable.hpp"
#include "jpeg_gpu/settings.hpp"
#include "painterly/settings.hpp"
#include "report/settings.hpp"

#include <array>
#include <new>

namespace {

// Fixed, so that running out of memory can be reported too.
thread_local std::array<char, 2048> last_message;

bw_status record(bw_status status, const char *message) {
    bw::copy_printable(message, last_message);
    return status;
}

// What the API asks of an engine's options.
struct EngineOptions {
    const bw::OptionTable &table;
    void (*check)(std::string_view text);
};

EngineOptions options_of(bw_engine engine) {
    switch (engine) {
    case BW_ENGINE_ME:
        return {bw::report::option_table(),
                [](std::string_view text) { bw::report::read_settings(text); }};
    case BW_ENGINE_JPEG:
        return {bw::jpeg::option_table(),
                [](std::string_view text) { bw::jpeg::read_settings(text); }};
    case BW_ENGINE_OILPAINT:
        return {bw::paint::option_table(), [](std::string_view text) {
                    std::ignore = bw::OptionValues(bw::paint::option_table(), text);
                }};
    default:
        bw::fail(BW_ERROR_ARGUMENT, "engine={}: no such engine", static_cast<int>(engine));
    }
}

} // namespace

bw_status bw::api::record_current_exception() noexcept {
    try {
        throw;
    } catch (const Error &error) {
        return record(error.status(), error.what());
    } catch (const std::bad_alloc &) {
        return record(BW_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &error) {
        return record(BW_ERROR_INTERNAL, error.what());
    } catch (...) {
        return record(BW_ERROR_INTERNAL, "an unknown exception");
    }
}

const char *bw_version() {
    return BW_VERSION_STRING;
}

const char *bw_error_message() {
    return last_message.data();
}

const bw_option *bw_option_at(bw_engine engine, size_t index) {
    const bw_option *option = nullptr;
    bw::api::guarded([&] {
        const auto options = options_of(engine).table.options();
        if (index < options.size())
            option = &options[index];
    });
    return option;
}

bw_status bw_options_check(bw_engine engine, const char *options) {
    return bw::api::guarded([&] { options_of(engine).check(options ? options : ""); });
}
