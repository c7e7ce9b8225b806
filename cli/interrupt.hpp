// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that files can be closed first.
#pragma once

#include <blockwarp/core.h>

#include <functional>

namespace bw::cli {

// The third request ends the process at once. A closed pipe or a limit on file sizes becomes a
// failed write.
void catch_signals();

// From now on, the first request ends the process.
void die_on_interrupt();

bool interrupted();

// With this host, an engine abandons the frames that it has not finished soon after a request.
bw_host interruptible(bw_host host);

// Runs `work`. If such an engine abandons a frame in it, that is no error, and this returns false.
bool until_interrupted(const std::function<void()> &work);

// If there was a request, dies of its signal: only that tells a shell to stop its loop too.
void pass_on_interrupt();

} // namespace bw::cli
