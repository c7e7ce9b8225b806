// Each of a few threads takes a file at a time from reading to writing, on the one engine. Writing
// takes the longest, so that is what must run side by side.
#include "cli/jpeg_command.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/output/overwrite_guard.hpp"
#include "cli/progress.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>

extern "C" {
#include <libavutil/cpu.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <thread>

#include <unistd.h>

namespace bw::cli {
namespace {

using Buffer = std::vector<std::uint8_t>;

// Stops at once in a file that is no JPEG, which may be a film or have no end.
void read_jpeg(const std::string &path, Buffer &bytes) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
        path == "-" ? stdin : std::fopen(path.c_str(), "r"), std::fclose);
    constexpr std::size_t kChunk = 1 << 18;
    bytes.clear();
    for (bool more = file != nullptr; more;) {
        const std::size_t before = bytes.size();
        bytes.resize(before + kChunk);
        bytes.resize(before + std::fread(&bytes[before], 1, kChunk, file.get()));
        more = bytes.size() == before + kChunk && bytes[0] == 0xFF && bytes[1] == 0xD8;
    }
    if (!file || std::ferror(file.get()))
        throw std::system_error(errno, std::generic_category());
}

std::vector<std::string> input_files(const JpegPlan &plan) {
    std::vector<std::string> files;
    files.reserve(plan.conversions.size());
    for (const Conversion &conversion : plan.conversions)
        files.push_back(conversion.input == "-" ? "/dev/stdin" : conversion.input);
    return files;
}

class JpegRun {
public:
    JpegRun(const JpegSettings &settings, const JpegPlan &plan, const bw_host &host)
        : plan_(plan),
          guard_(input_files(plan), settings.overwrite),
          gray_stays_gray_(!settings.options.contains("output")),
          engine_(checked_string(BW_ENGINE_JPEG, settings.options), &host),
          progress_(plan.conversions.size(), "file") {}

    // Converts files until none is left. Any number of threads may.
    void work() {
        Buffer bytes;
        Buffer pixels;
        for (std::size_t i = next_++; i < plan_.conversions.size() && !interrupted(); i = next_++) {
            const Conversion &conversion = plan_.conversions[i];
            try {
                record(conversion, convert(conversion, bytes, pixels));
            } catch (const std::bad_alloc &) {
                record(conversion, failure("out of memory"));
            } catch (const std::exception &error) {
                record(conversion, failure(error.what()));
            }
            // After part of a picture, the next could not be found in the pipe.
            if (std::ferror(stdout))
                break;
        }
    }

    [[nodiscard]] bool failed() const { return failed_ > 0; }

    // Such as "3 files in 0.1 s (30.0 files/s): 2 by schedule=cpu, 1 failed".
    [[nodiscard]] std::string summary() const {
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
        std::string message;                      // Why not, or else the damage.
    };

    static Outcome failure(const char *cause) { return {std::nullopt, cause}; }

    Outcome convert(const Conversion &conversion, Buffer &bytes, Buffer &pixels) const {
        if (conversion.output != "-")
            guard_.check(conversion.output);
        read_jpeg(conversion.input, bytes);
        const bw_jpeg_file file{bytes.data(), bytes.size()};
        const bw_jpeg_info info = engine_.probe(file);

        const bool gray = info.format == BW_FORMAT_GRAY ||
                          (gray_stays_gray_ && info.colour == BW_JPEG_COLOUR_GRAY);
        const std::ptrdiff_t row_bytes = std::ptrdiff_t{info.width} * (gray ? 1 : 3);
        pixels.resize(std::max<std::size_t>(pixels.size(), row_bytes * info.height));
        const bw_image image{.size = sizeof image,
                             .width = info.width,
                             .height = info.height,
                             .format = gray ? BW_FORMAT_GRAY : BW_FORMAT_RGB,
                             .planes = {pixels.data()},
                             .strides = {row_bytes}};
        const bw_jpeg_result result = engine_.decode(file, image);

        std::size_t profile_bytes = 0;
        blockwarp::check(bw_jpeg_icc_profile(file, nullptr, 0, &profile_bytes));
        Buffer profile(profile_bytes);
        blockwarp::check(bw_jpeg_icc_profile(file, profile.data(), profile.size(), &profile_bytes));
        if (plan_.to_folder)
            create_folder(std::filesystem::path(conversion.output).parent_path());
        write_still({image, profile}, plan_.format, conversion.output);
        return {result.schedule, result.message};
    }

    static void create_folder(const std::filesystem::path &folder) {
        std::error_code error;
        if (std::filesystem::create_directories(folder, error); error)
            throw std::system_error(error, "cannot create " + folder.string());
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
        progress_.advance(static_cast<double>(progress_.frames() + 1));
    }

    const JpegPlan &plan_;
    OverwriteGuard guard_;
    bool gray_stays_gray_;
    blockwarp::JpegDecoder engine_;
    std::atomic<std::size_t> next_ = 0;

    std::mutex mutex_; // Guards the rest.
    Progress progress_;
    std::map<std::string, std::int64_t> by_schedule_;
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
    return std::min<std::size_t>(threads > 0 ? threads : av_cpu_count(), plan.conversions.size());
}

} // namespace

bool run_jpeg(const JpegSettings &settings) {
    check_usage(settings);
    const JpegPlan plan(settings.paths);
    for (const std::string &problem : plan.problems)
        say(BW_LOG_ERROR, problem);
    if (plan.conversions.empty())
        return false;

    const bw_host host = console_host();
    JpegRun run(settings, plan, host);
    {
        std::vector<std::jthread> helpers(thread_count(settings, plan) - 1);
        for (std::jthread &helper : helpers)
            helper = std::jthread([&] { run.work(); });
        run.work();
    }
    if (plan.conversions.size() > 1 || !run.failed())
        say(BW_LOG_INFO, run.summary());
    return !run.failed() && plan.problems.empty();
}

} // namespace bw::cli
