// What gpu_me takes from the rate of a decode that stays on the GPU.
#include "bench/clip.hpp"
#include "bench/ffmpeg.hpp"
#include "bench/timing.hpp"

#include <fmt/core.h>

#include <fstream>

namespace bw::bench {
namespace {

constexpr int kFrames = 5000;

// Returns a URL for the clip's H.264 stream, repeated to kFrames or more. -stream_loop would drain
// the decoder each time round, and so hide some of the filter's time.
std::string repeat_stream(const Ffmpeg &ffmpeg, const std::filesystem::path &clip) {
    const std::string stream = ffmpeg.scratch("clip.264");
    try {
        ffmpeg.run({"-i", "file:" + clip.string()},
                   {"-c:v", "copy", "-frames:v", std::to_string(kFrames), "-f", "h264", stream});
    } catch (const std::runtime_error &error) {
        throw Skip(fmt::format("it needs an H.264 clip; {}", error.what()));
    }
    const int frames = ffmpeg.run({"-i", stream}, filter_to_null("null"));
    if (frames == 0)
        throw std::runtime_error(clip.string() + " has no frames");

    std::ofstream list(ffmpeg.scratch("list"));
    for (int listed = 0; listed < kFrames; listed += frames)
        list << stream << '\n';
    return "concatf:" + ffmpeg.scratch("list");
}

} // namespace

void cuda_nvdec(const Context &context) {
    require_gpu();
    const std::filesystem::path clip = clip_path(context);
    if (clip.empty())
        throw Skip("it needs an H.264 clip, from --clip or BLOCKWARP_TEST_DATA");
    const Ffmpeg ffmpeg;
    const std::string url = repeat_stream(ffmpeg, clip);
    const auto decode = [&](const std::string &filters, int frames) {
        std::vector<std::string> output = filter_to_null(filters);
        output.insert(output.begin(), {"-frames:v", std::to_string(frames)});
        const int written = ffmpeg.run(
            {"-hwaccel", "cuda", "-hwaccel_output_format", "cuda", "-f", "h264", "-i", url},
            output);
        if (written != frames)
            throw std::runtime_error(
                fmt::format("ffmpeg -vf {} gave {} of {} frames", filters, written, frames));
    };

    // Without NVDEC ffmpeg decodes on the CPU, and then hwdownload fails.
    try {
        decode("hwdownload,format=nv12", 10);
    } catch (const std::runtime_error &error) {
        throw Skip(fmt::format("NVDEC does not decode the clip; {}", error.what()));
    }
    decode("gpu_me,hwdownload,format=nv12", 10);

    context.report(
        {.ours = kFrames / seconds_of([&] { decode("gpu_me", kFrames); }),
         .peer = kFrames / seconds_of([&] { decode("null", kFrames); }),
         .against = "without gpu_me",
         .unit = "frames/s",
         .target = Target{Target::ratio, 0.9},
         .device = device_name("backend=cuda"),
         .input = fmt::format("{}, repeated to {} frames", clip.filename().string(), kFrames)});
}

} // namespace bw::bench
