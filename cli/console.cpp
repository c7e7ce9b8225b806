// Keeps messages from the command, the library and FFmpeg off the status line.
#include "cli/console.hpp"

#include <blockwarp/blockwarp.hpp>

extern "C" {
#include <libavutil/log.h>
}

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

namespace bw::cli {
namespace {

// A damaged file can make a decoder complain of every frame.
constexpr int kMostFfmpegMessages = 5;

std::atomic<bw_log_level> shown_level = BW_LOG_INFO;
std::atomic<int> ffmpeg_messages = 0;
std::mutex screen_mutex;
bool status_is_shown = false;

bool is_terminal() {
    const char *kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) && (!kind || kind != std::string_view("dumb"));
}

std::string printable(std::string_view text) {
    return blockwarp::printable(std::string(text));
}

// A line that wrapped could not be erased.
std::string_view fitted(std::string_view line) {
    winsize window{};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return known ? line.substr(0, window.ws_col - 1) : line;
}

void print(std::string_view text, bool is_status) {
    const std::scoped_lock lock(screen_mutex);
    const std::string line = fmt::format("{}{}", status_is_shown ? "\r\033[K" : "", text);
    std::fputs(line.c_str(), stderr);
    status_is_shown = is_status;
}

// FFmpeg names no limit when it refuses a size, and the status that follows may be any.
std::string hint_for(std::string_view message) {
    if (!message.starts_with("Picture size ") || message.starts_with("Picture size 0x"))
        return "";
    return fmt::format(": the limit is {} a side, and FFmpeg's about 260 megapixels",
                       BW_MAX_PICTURE_SIDE);
}

// FFmpeg often goes on after it has logged an error. If it cannot, an error of ours follows.
void log_from_ffmpeg(void *source, int level, const char *format, va_list arguments) {
    if (level > av_log_get_level())
        return;
    std::array<char, 1024> buffer{};
    std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
    std::string_view text = buffer.data();
    text = text.substr(0, text.find_last_not_of('\n') + 1);

    const AVClass *kind = source ? *static_cast<const AVClass **>(source) : nullptr;
    const char *name = kind && kind->item_name ? kind->item_name(source) : "FFmpeg";
    const int count = shown_level == BW_LOG_DEBUG ? 0 : ffmpeg_messages++;
    if (count < kMostFfmpegMessages)
        say(level <= AV_LOG_WARNING ? BW_LOG_WARNING : BW_LOG_DEBUG,
            fmt::format("{}: {}{}", name, text, hint_for(text)));
    else if (count == kMostFfmpegMessages)
        say(BW_LOG_WARNING, "FFmpeg has more to say, which --verbose shows");
}

} // namespace

void start_console(bw_log_level verbosity) {
    shown_level = verbosity;
    av_log_set_level(verbosity == BW_LOG_DEBUG ? AV_LOG_INFO : AV_LOG_ERROR);
    av_log_set_callback(log_from_ffmpeg);
    setenv("SVT_LOG", verbosity == BW_LOG_DEBUG ? "3" : "1", 1); // SVT-AV1 prints by itself.
}

void say(bw_log_level level, std::string_view message) {
    static constexpr std::array kLabels = {"error: ", "warning: ", "", ""};
    if (level <= shown_level)
        print(fmt::format("blockwarp: {}{}\n", kLabels.at(level), printable(message)), false);
}

void show_status(std::string_view status) {
    if (shown_level >= BW_LOG_INFO && is_terminal())
        print(fitted(printable(status)), !status.empty());
}

void write_output(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
        std::fflush(stdout) == EOF)
        throw std::system_error(errno, std::generic_category(), "cannot write the standard output");
}

bw_host console_host() {
    return {.size = sizeof(bw_host),
            .log = [](void *, bw_log_level level, const char *message) { say(level, message); }};
}

} // namespace bw::cli
