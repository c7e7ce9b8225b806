// What the user reads: messages on the standard error, on a terminal a status line below them, and
// text on the standard output.
#pragma once

#include <blockwarp/core.h>

#include <string_view>

namespace bw::cli {

// Sets the last level that is shown, and routes FFmpeg's log here.
void start_console(bw_log_level verbosity);

// These may be called from any thread. Their text is one line: control characters are escaped.
void say(bw_log_level level, std::string_view message);
// Replaces the status line; an empty one removes it.
void show_status(std::string_view status);

// Throws if the standard output does not take it all.
void write_output(std::string_view bytes);

// Sends an engine's log to say().
bw_host console_host();

} // namespace bw::cli
