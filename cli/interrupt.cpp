// The signal handler and what it shares with the main thread.
#include "cli/interrupt.hpp"

#include <blockwarp/blockwarp.hpp>

#include <atomic>
#include <chrono>
#include <csignal>

namespace bw::cli {
namespace {

// Not two, since timeout(1) and some wrappers deliver one request twice.
constexpr int kRequestsBeforeDying = 3;

// Time enough to finish the frames in flight, unless they are slow.
constexpr std::chrono::milliseconds kGracePeriod{500};

std::atomic<int> requests = 0;
std::atomic<int> last_signal = 0;

void die_of(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void on_signal(int number) {
    last_signal = number;
    if (++requests >= kRequestsBeforeDying)
        die_of(number);
}

int grace_period_is_over(void * /*opaque*/) {
    if (!interrupted())
        return 0;
    static const auto deadline = std::chrono::steady_clock::now() + kGracePeriod;
    return std::chrono::steady_clock::now() > deadline ? 1 : 0;
}

} // namespace

void catch_signals() {
    // Without SA_RESTART, so that a read from an idle pipe returns.
    struct sigaction action{};
    action.sa_handler = on_signal;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A terminal that closes, unless under nohup(1).
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void die_on_interrupt() {
    requests = kRequestsBeforeDying - 1;
    pass_on_interrupt();
}

bool interrupted() {
    return last_signal != 0;
}

bw_host interruptible(bw_host host) {
    host.interrupted = grace_period_is_over;
    return host;
}

bool until_interrupted(const std::function<void()> &work) {
    try {
        work();
        return true;
    } catch (const blockwarp::Error &error) {
        if (error.status() != BW_ERROR_INTERRUPTED)
            throw;
        return false;
    }
}

void pass_on_interrupt() {
    if (interrupted())
        die_of(last_signal);
}

} // namespace bw::cli
