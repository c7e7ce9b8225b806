// Runs the library's tuner, and says what it stored.
#include "cli/commands.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

namespace bw::cli {

void run_tune(const EngineOptions &options) {
    const std::string text = checked_string(BW_ENGINE_JPEG, options);
    if (const auto file = options.find("profile_file");
        file != options.end() && file->second == "none")
        throw UsageError("--profile-file none: tuning must store its model; name a file");
    die_on_interrupt(); // The profile is replaced in one step, so there is nothing to close.
    const bw_host host = console_host();
    const bw_jpeg_tuning tuning = blockwarp::tune_jpeg(text, &host);
    say(BW_LOG_INFO,
        fmt::format("stored {} after {:.1f} s; on other pictures, its median error is {:.1f}%",
                    tuning.path, tuning.seconds, 100 * tuning.median_error));
}

} // namespace bw::cli
