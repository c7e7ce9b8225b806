// What the filters take from the rate of a decode, on the GPU and on the CPU.
#include "bench/clip.hpp"
#include "bench/ffmpeg.hpp"
#include "bench/timing.hpp"

#include <fmt/ranges.h>

#include <array>
#include <fstream>

namespace bw::bench {
namespace {

constexpr int kFrames = 5000;
constexpr int kPlays = 100;
constexpr const char *kOnGpu = ":backend=cuda";

std::filesystem::path real_clip(const Context &context) {
    std::filesystem::path clip = clip_path(context);
    if (clip.empty())
        throw Skip("it needs an H.264 clip, from --clip or BLOCKWARP_TEST_DATA");
    return clip;
}

// The clip's H.264 stream, up to kFrames, in a scratch file whose name picks the container.
std::string remux(const Ffmpeg &ffmpeg, const std::filesystem::path &clip, const char *name) {
    std::string file = ffmpeg.scratch(name);
    try {
        ffmpeg.run({"-i", "file:" + clip.string()},
                   {"-an", "-c:v", "copy", "-frames:v", std::to_string(kFrames), file});
    } catch (const std::runtime_error &error) {
        throw Skip(fmt::format("it needs an H.264 clip; {}", error.what()));
    }
    return file;
}

// Returns a URL for the clip's H.264 stream, repeated to kFrames or more. -stream_loop would drain
// the decoder each time round, and so hide some of the filter's time.
std::string repeat_stream(const Ffmpeg &ffmpeg, const std::filesystem::path &clip) {
    const std::string stream = remux(ffmpeg, clip, "clip.264");
    const int frames = ffmpeg.run({"-i", stream}, filter_to_null("null"));
    if (frames == 0)
        throw std::runtime_error(clip.string() + " has no frames");

    std::ofstream list(ffmpeg.scratch("list"));
    for (int listed = 0; listed < kFrames; listed += frames)
        list << stream << '\n';
    return "concatf:" + ffmpeg.scratch("list");
}

void decode(const Ffmpeg &ffmpeg, const std::vector<std::string> &input,
            const std::vector<std::string> &output, int frames) {
    if (const int written = ffmpeg.run(input, output); written != frames)
        throw std::runtime_error(
            fmt::format("ffmpeg {} gave {} of {} frames", fmt::join(output, " "), written, frames));
}

} // namespace

void cuda_nvdec(const Context &context) {
    require_gpu();
    const std::filesystem::path clip = real_clip(context);
    const Ffmpeg ffmpeg;
    const std::string url = repeat_stream(ffmpeg, clip);
    const auto nvdec = [&](const std::string &filters, int frames) {
        std::vector<std::string> output = filter_to_null(filters);
        output.insert(output.begin(), {"-frames:v", std::to_string(frames)});
        decode(ffmpeg,
               {"-hwaccel", "cuda", "-hwaccel_output_format", "cuda", "-f", "h264", "-i", url},
               output, frames);
    };

    // Without NVDEC ffmpeg decodes on the CPU, and then hwdownload fails.
    try {
        nvdec("hwdownload,format=nv12", 10);
    } catch (const std::runtime_error &error) {
        throw Skip(fmt::format("NVDEC does not decode the clip; {}", error.what()));
    }
    nvdec("gpu_me,hwdownload,format=nv12", 10);

    context.report(
        {.ours = kFrames / seconds_of([&] { nvdec("gpu_me", kFrames); }),
         .peer = kFrames / seconds_of([&] { nvdec("null", kFrames); }),
         .against = "without gpu_me",
         .unit = "frames/s",
         .target = Target{Target::ratio, 0.9},
         .device = device_name("backend=cuda"),
         .input = fmt::format("{}, repeated to {} frames", clip.filename().string(), kFrames)});
}

void cuda_cpu_decode(const Context &context) {
    require_gpu();
    const std::filesystem::path clip = real_clip(context);
    const Ffmpeg ffmpeg;
    const std::string file = remux(ffmpeg, clip, "clip.mp4");
    const int clip_frames = ffmpeg.run({"-i", file}, filter_to_null("null"));
    const auto rate_through = [&](const std::string &filters, int plays) {
        const std::vector<std::string> input = {"-stream_loop", std::to_string(plays - 1), "-i",
                                                file};
        const int frames = plays * clip_frames;
        return frames / seconds_of([&] { decode(ffmpeg, input, filter_to_null(filters), frames); });
    };
    // It is chosen in short runs of its own, so that luck there does not count in the result.
    const auto at_best_depth = [&](const char *filter) {
        std::pair<double, std::string> best;
        for (const int depth : {1, 2, 4, 8}) {
            const std::string options = fmt::format("{}=async_depth={}", filter, depth);
            best = std::max(best, {rate_through(options + kOnGpu, kPlays / 5), options});
        }
        return best.second;
    };

    // They take turns, since a shared machine's speed drifts.
    constexpr int kRounds = 3;
    const std::array filters{at_best_depth("gpu_me"), at_best_depth("gpu_oilpaint")};
    std::vector<double> unfiltered;
    std::array<std::vector<double>, 2> filtered;
    for (int round = 0; round < kRounds; ++round) {
        filtered[0].push_back(rate_through(filters[0] + kOnGpu, kPlays));
        unfiltered.push_back(rate_through("null", kPlays));
        filtered[1].push_back(rate_through(filters[1] + kOnGpu, kPlays));
    }
    for (size_t i = 0; i < filters.size(); ++i)
        context.report(
            {.name = filters[i],
             .ours = median(filtered[i]),
             .peer = median(unfiltered),
             .against = "without a filter",
             .unit = "frames/s",
             .target = Target{Target::ratio, 0.85},
             .device = device_name("backend=cuda"),
             .input = fmt::format("{}, played {} times", clip.filename().string(), kPlays)});
}

} // namespace bw::bench
