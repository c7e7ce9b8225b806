// Everything that goes to the standard error: messages, and on a terminal a status line below them.
#pragma once

#include <blockwarp/core.h>

#include <string_view>

namespace bw::cli {

// Sets the last level that is shown, and routes FFmpeg's log here.
void start_console(bw_log_level verbosity);

// These may be called from any thread.
void say(bw_log_level level, std::string_view message);
// Replaces the status line; an empty one removes it.
void show_status(std::string_view status);

// Sends an engine's log to say().
bw_host console_host();

} // namespace bw::cli
