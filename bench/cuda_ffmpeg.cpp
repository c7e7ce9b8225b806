// What the filters take from the rate of a decode, on the GPU and on the CPU.
#include "bench/clip.hpp"
#include "bench/ffmpeg.hpp"
#include "bench/timing.hpp"

#include <fmt/ranges.h>

#include <fstream>

namespace bw::bench {
namespace {

constexpr int kFrames = 5000;
constexpr int kCommandFrames = 1600;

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

// Returns a URL for the clip's H.264 stream, repeated to `wanted` frames or more. -stream_loop
// would drain the decoder each time round, and so hide some of the filter's time.
std::string repeat_stream(const Ffmpeg &ffmpeg, const std::filesystem::path &clip, int wanted) {
    const std::string stream = remux(ffmpeg, clip, "clip.264");
    const int frames = ffmpeg.run({"-i", stream}, filter_to_null("null"));
    if (frames == 0)
        throw std::runtime_error(clip.string() + " has no frames");

    std::ofstream list(ffmpeg.scratch("list"));
    for (int listed = 0; listed < wanted; listed += frames)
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
    const std::string url = repeat_stream(ffmpeg, clip, kFrames);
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

// Whole commands at their default options, start-up included.
void cuda_commands(const Context &context) {
    require_gpu();
    const std::filesystem::path clip = real_clip(context);
    const Ffmpeg ffmpeg;
    const std::string file = ffmpeg.scratch("repeated.mp4");
    ffmpeg.run({"-f", "h264", "-i", repeat_stream(ffmpeg, clip, kCommandFrames)},
               {"-c:v", "copy", file});
    const int frames = ffmpeg.run({"-i", file}, filter_to_null("null"));

    struct Command {
        std::string graph;
        double floor;     // As a share of the rate without a filter.
        std::string dump; // Follows the graph.
        std::vector<double> rates;
    };
    std::vector<Command> commands{{"null"},
                                  {"gpu_me", 0.92},
                                  {"gpu_me=dump=", 0.8, "a.csv"},
                                  {"gpu_me=dump=", 0.8, "a.npy"},
                                  {"gpu_me=draw=arrows", 0.8},
                                  {"gpu_oilpaint", 0.85},
                                  {"gpu_stabilize", 0.75},
                                  {"gpu_denoise=preset=fast", 0.6}};
    // They take turns, since a shared machine's speed drifts.
    constexpr int kRounds = 3;
    for (int round = 0; round < kRounds; ++round) {
        for (Command &command : commands) {
            const std::string dump =
                command.dump.empty() ? "" : ffmpeg.scratch(command.dump.c_str());
            const std::string graph = command.graph + (dump.empty() ? "" : "'" + dump + "'");
            command.rates.push_back(frames / seconds_of([&] {
                                        decode(ffmpeg, {"-i", file}, filter_to_null(graph), frames);
                                    }));
            if (!dump.empty())
                std::filesystem::remove(dump);
        }
    }
    for (const Command &command : std::span(commands).subspan(1))
        context.report(
            {.name = command.graph + command.dump,
             .ours = median(command.rates),
             .peer = median(commands[0].rates),
             .against = "-vf null",
             .unit = "frames/s",
             .target = Target{Target::ratio, command.floor},
             .device = device_name("backend=cuda"),
             .input = fmt::format("{}, repeated to {} frames", clip.filename().string(), frames)});
}

} // namespace bw::bench
