#include "base/log.hpp"

#include "base/printable.hpp"

namespace bw {

void Log::write(bw_log_level level, std::string_view message) const noexcept try {
    if (!callback_)
        return;
    const std::scoped_lock lock(*turn_);
    callback_(opaque_, level, printable(message).c_str());
} catch (...) { // NOLINT(bugprone-empty-catch): a lost message must not fail the work.
}

} // namespace bw
