// Hands the flag -y and the console to the library.
#include "cli/output/overwrite_guard.hpp"

#include "cli/console.hpp"
#include "cli/usage_error.hpp"

namespace bw::cli {

blockwarp::Guard make_guard(const std::vector<std::string> &inputs, bool overwrite) {
    return {{.size = sizeof(bw_guard_rules),
             .keep_existing = overwrite ? 0 : 1,
             .advice = "add -y to replace it",
             .log = console_host().log},
            inputs};
}

bool is_numbered(const std::string &name) try {
    return blockwarp::read_pattern(name, BW_PATTERN_OUTPUT)->digits > 0;
} catch (const blockwarp::Error &error) {
    throw UsageError(std::string("-o ") + error.what());
}

} // namespace bw::cli
