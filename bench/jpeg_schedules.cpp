// JPEG files to RGB in ordinary memory: the schedules beside libjpeg-turbo and one another, and the
// model that chooses among them.
#include "bench/clip.hpp"
#include "bench/jpeg_photos.hpp"
#include "bench/timing.hpp"
#include "jpeg_gpu/model/planner.hpp"
#include "jpeg_gpu/model/profile.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <unistd.h>

namespace bw::bench {
namespace {

using blockwarp::JpegDecoder;
using jpeg::Schedule;

constexpr double kWakingSeconds = 0.006;
constexpr int kScheduleCount = static_cast<int>(Schedule::combined) + 1;

// Of a photo, for each decoder and then for libjpeg-turbo at each reduction. They take turns, so
// that a change in the machine's speed meets all alike.
std::vector<double> seconds_per_photo(const Photos &photos, std::span<const JpegDecoder> decoders,
                                      std::initializer_list<int> reductions) {
    Rgb canvas = canvas_for(photos);
    Rgb expected = canvas;
    const bw_image image = canvas.image();
    std::vector<std::function<void(const std::vector<uint8_t> &)>> ways;
    for (const JpegDecoder &decoder : decoders)
        ways.emplace_back([&](auto &file) { decoder.decode({file.data(), file.size()}, image); });
    for (const auto &file : photos.files) {
        decode_with_libjpeg(file, expected);
        for (const auto &way : ways) {
            std::ranges::fill(canvas.samples, 0);
            if (way(file); canvas.samples != expected.samples)
                throw std::runtime_error("a schedule did not give libjpeg-turbo's pixels");
        }
    }
    for (const int reduction : reductions)
        ways.emplace_back(
            [&, reduction](auto &file) { decode_with_libjpeg(file, canvas, reduction); });

    const auto count = static_cast<double>(photos.files.size());
    const int rounds = std::clamp(static_cast<int>(1.2e8 / count / canvas.samples.size()), 3, 7);
    std::vector<std::vector<double>> times(ways.size());
    for (int round = 0; round < rounds; ++round)
        for (std::size_t way = 0; way < ways.size(); ++way) {
            // A short pass is repeated, and the first few only wake the threads and the GPU.
            for (double spent = 0; spent < 3 * kWakingSeconds;) {
                const double pass =
                    seconds_of([&] { std::ranges::for_each(photos.files, ways[way]); });
                if (spent >= kWakingSeconds || spent + pass >= 3 * kWakingSeconds)
                    times[way].push_back(pass / count);
                spent += pass;
            }
        }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

double predicted_seconds(const jpeg::Model &model, const Photos &photos, Schedule schedule) {
    const Rgb canvas = canvas_for(photos);
    double sum = 0;
    for (const auto &bytes : photos.files) {
        const jpeg::File file = jpeg::parse(bytes, INT64_MAX);
        sum += predict_seconds(model, {file, {Image(canvas.image()), file.frame, 1}}, schedule);
    }
    return sum / static_cast<double>(photos.files.size());
}

// A decoder for each schedule, on a profile that has just been made.
struct Tuned : Immovable {
    Tuned() {
        const std::string options = "backend=cuda:profile_file=" + blockwarp::escape(path.string());
        tuning = blockwarp::tune_jpeg(options);
        model = jpeg::read_profile(path).model;
        for (int index = 0; index < kScheduleCount; ++index)
            decoders.emplace_back(options + ":schedule=" + schedule_name(Schedule{index}));
    }
    ~Tuned() override { (void)std::remove(path.c_str()); }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("blockwarp-bench-{}.json", getpid());
    bw_jpeg_tuning tuning;
    jpeg::Model model;
    std::vector<JpegDecoder> decoders;
};

} // namespace

void jpeg_schedules(const Context &context) {
    require_gpu();
    const Tuned tuned;
    const RgbClip clip = load_rgb_clip(context, 16);
    Row row{.unit = "ms",
            .better = Better::lower,
            .device = device_name("backend=cuda") + " with " + device_name("backend=cpu")};
    std::vector<Row> summary;
    std::vector<double> errors;
    for (const auto &[width, height] : {std::pair{64, 64},
                                        {128, 128},
                                        {256, 256},
                                        {512, 512},
                                        {1024, 768},
                                        {1920, 1080},
                                        {4000, 3000},
                                        {6000, 4200}}) {
        const Photos photos =
            cut_photos(clip, width, height, std::clamp(4'000'000 / (width * height), 1, 64));
        const std::vector<double> seconds = seconds_per_photo(photos, tuned.decoders, {1});
        row.input = photos.name;
        row.peer = 1e3 * seconds.back();
        row.against = "libjpeg-turbo";
        for (int index = 0; index < kScheduleCount; ++index) {
            row.name = fmt::format("time/{}x{}/{}", width, height, schedule_name(Schedule{index}));
            row.ours = 1e3 * seconds[index];
            context.report(row);
            if (Schedule{index} != Schedule::automatic)
                errors.push_back(std::abs(
                    predicted_seconds(tuned.model, photos, Schedule{index}) / seconds[index] - 1));
        }

        const auto best = std::min_element(seconds.begin() + 1, seconds.end() - 1);
        Row &automatic = summary.emplace_back(row);
        automatic.name = fmt::format("auto/{}x{}", width, height);
        automatic.ours = 1e3 * seconds.front();
        automatic.peer = 1e3 * *best;
        automatic.against = schedule_name(static_cast<Schedule>(best - seconds.begin()));
        automatic.target = Target{Target::ratio, 1 / 1.1};
    }
    std::ranges::for_each(summary, context.report);

    const auto report = [&](const char *name, double ours, const char *unit, double most,
                            const std::string &input) {
        context.report({.name = name,
                        .ours = ours,
                        .unit = unit,
                        .better = Better::lower,
                        .target = Target{Target::ours, most},
                        .device = row.device,
                        .input = input});
    };
    report("model/tuning", tuned.tuning.seconds, "s", 60, "generated pictures");
    report("model/median error, generated", 100 * tuned.tuning.median_error, "%", 10,
           "further generated pictures");
    report("model/median error, photos", 100 * median(errors), "%", 10,
           "every size and schedule above");
}

// With entropy decoding on one CPU thread, no schedule can beat the time of that alone. At an
// eighth of the size, it is nearly all that libjpeg-turbo does.
void jpeg_amdahl(const Context &context) {
    require_gpu();
    const Photos photos = phone_photos();
    const std::array combined{
        JpegDecoder("backend=cuda:schedule=combined:threads=1:orient=0:profile_file=none")};
    const std::vector<double> seconds = seconds_per_photo(photos, combined, {1, 8});
    context.report({.name = "combined, one thread",
                    .ours = seconds[1] / seconds[0],
                    .peer = seconds[1] / seconds[2],
                    .against = "the Amdahl bound",
                    .unit = "x libjpeg-turbo",
                    .target = Target{Target::ratio, 0.88},
                    .device = device_name("backend=cuda") + " with " + device_name("backend=cpu"),
                    .input = photos.name});
}

} // namespace bw::bench
