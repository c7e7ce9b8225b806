// Each thread reads, decodes and writes one file at a time, and all share one engine. Writing takes
// the longest, so it has to run in parallel too.
#include "cli/commands.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/jpeg_converter.hpp"
#include "cli/progress.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>
#include <blockwarp/resources.h>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include <unistd.h>

namespace bw::cli {
namespace {

class JpegRun {
public:
    JpegRun(const JpegSettings &settings, const JpegPlan &plan, const bw_host &host)
        : plan_(plan),
          converter_(plan, settings.options, settings.overwrite, host),
          progress_(plan.conversions.size(), "file") {}

    // Files that need all the memory go last. With one thread, all files stay in order.
    void convert_all(std::size_t threads) {
        converter_.memory().limit_heap(threads);
        {
            std::vector<std::jthread> helpers(threads - 1);
            for (std::jthread &helper : helpers)
                helper = std::jthread([&] { work(false); });
            work(threads == 1);
        }
        for (const Conversion *conversion : deferred_)
            if (!interrupted())
                attempt(*conversion, [&] { return converter_.convert_alone(*conversion); });
    }

    [[nodiscard]] bool failed() const { return failed_ > 0; }

    // Such as "3 files in 0.1 s (30.0 files/s): 2 by schedule=cpu, 1 failed".
    [[nodiscard]] std::string summary() {
        std::string text = (interrupted() ? "interrupted after " : "") + progress_.summary();
        auto add = [&, separator = ": "](std::int64_t count, std::string_view what) mutable {
            if (count > 0)
                text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, what);
        };
        for (const auto &[schedule, count] : by_schedule_)
            add(count, "by schedule=" + schedule);
        add(damaged_, "damaged");
        add(failed_, "failed");
        return text;
    }

private:
    struct Outcome {
        std::optional<bw_jpeg_schedule> schedule; // Nothing if no picture was written.
        std::string message;                      // The error, or else the damage.
    };

    // Takes files until none is left. Runs on every thread.
    void work(bool is_only_thread) {
        for (std::size_t i = next_++; i < plan_.conversions.size() && !interrupted(); i = next_++) {
            const Conversion &conversion = plan_.conversions[i];
            attempt(conversion, [&] {
                std::optional<bw_jpeg_result> result = converter_.convert_in_parallel(conversion);
                if (!result && is_only_thread && !interrupted())
                    result = converter_.convert_alone(conversion);
                return result;
            });
            // After an incomplete picture, a reader of the pipe could not find the next.
            if (std::ferror(stdout))
                break;
        }
    }

    void attempt(const Conversion &conversion,
                 const std::function<std::optional<bw_jpeg_result>()> &convert) {
        try {
            if (const std::optional<bw_jpeg_result> result = convert())
                return record(conversion, {result->schedule, result->message});
            const std::scoped_lock lock(mutex_);
            deferred_.insert(&conversion);
        } catch (const std::bad_alloc &) {
            record(conversion, {std::nullopt, "out of memory"});
        } catch (const std::exception &error) {
            record(conversion, {std::nullopt, error.what()});
        }
    }

    void record(const Conversion &conversion, const Outcome &outcome) {
        const std::scoped_lock lock(mutex_);
        if (outcome.schedule)
            ++by_schedule_[bw_jpeg_schedule_name(*outcome.schedule)];
        if (!outcome.message.empty()) {
            ++(outcome.schedule ? damaged_ : failed_);
            say(outcome.schedule ? BW_LOG_WARNING : BW_LOG_ERROR,
                fmt::format("{}: {}",
                            conversion.input == "-" ? "the standard input" : conversion.input,
                            outcome.message));
        }
        progress_.advance(static_cast<double>(++finished_));
    }

    const JpegPlan &plan_;
    JpegConverter converter_;
    std::atomic<std::size_t> next_ = 0;

    std::mutex mutex_; // Guards the rest.
    std::set<const Conversion *> deferred_;
    Progress progress_;
    std::map<std::string, std::int64_t> by_schedule_;
    std::int64_t finished_ = 0;
    std::int64_t damaged_ = 0;
    std::int64_t failed_ = 0;
};

void check_usage(const JpegSettings &settings) {
    checked_string(BW_ENGINE_JPEG, settings.options);
    if (const auto output = settings.options.find("output");
        output != settings.options.end() && output->second == "native")
        throw UsageError("--output native: PPM and PNG hold only rgb or gray; "
                         "for YUV planes use ffmpeg -c:v gpu_jpeg");
    if (std::ranges::count(settings.paths.inputs, "-") > 0 && isatty(STDIN_FILENO))
        throw UsageError("the input - is a terminal; pipe a JPEG file into it");
    if (settings.paths.output == "-" && isatty(STDOUT_FILENO))
        throw UsageError("the output - is a terminal; pipe it into a program or a file");
}

std::size_t thread_count(const JpegSettings &settings, const JpegPlan &plan) {
    if (!plan.to_folder)
        return 1; // Pictures follow one another in a pipe.
    const auto given = settings.options.find("threads");
    const int threads = given == settings.options.end() ? 0 : std::stoi(given->second);
    return std::min<std::size_t>(threads > 0 ? threads : bw_default_threads(),
                                 plan.conversions.size());
}

} // namespace

bool run_jpeg(const JpegSettings &settings) {
    check_usage(settings);
    const JpegPlan plan(settings.paths);
    for (const std::string &path : plan.skipped)
        say(BW_LOG_WARNING, path + ": passed over, since it is a pipe, a socket or a device");
    for (const std::string &problem : plan.problems)
        say(BW_LOG_ERROR, problem);
    if (plan.conversions.empty())
        return false;

    const bw_host host = console_host();
    JpegRun run(settings, plan, host);
    run.convert_all(thread_count(settings, plan));
    if (plan.conversions.size() > 1 || !run.failed())
        say(BW_LOG_INFO, run.summary());
    return !run.failed() && plan.problems.empty();
}

} // namespace bw::cli
