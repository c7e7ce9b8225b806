// The API's stream on CUDA: its rate from pinned and from device memory, and its memory.
#include "bench/cuda.hpp"
#include "bench/player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace bw::bench {
namespace {

using blockwarp::MotionEstimator;

const std::string kOnGpu = "backend=cuda";

// `options` end in a colon, or are empty.
double stream_rate(const std::string &options, const Clip &clip, bw_memory memory) {
    const PlacedImages placed(clip.images(), memory);
    const MotionEstimator engine(options + kOnGpu);
    check_same_blocks(engine.estimate(placed.images()[1], placed.images()[0]),
                      first_field(MotionEstimator(options + "backend=cpu"), clip), "backend=cpu");

    const int fields = std::max(static_cast<int>(6e8 / clip.pixels()), 16);
    Player player(engine, placed.images());
    player.play(fields);
    return player.frames_per_second(5, fields);
}

} // namespace

void cuda_stream(const Context &context) {
    require_gpu();
    const Clip clip = load_clip(context, 32);
    context.report({.name = "full search, pinned frames",
                    .ours = stream_rate(kFullSearch + ":", clip, BW_MEMORY_PINNED),
                    .unit = "frames/s",
                    .target = Target{Target::ours, 1500},
                    .device = device_name(kOnGpu),
                    .input = clip.name});
}

void cuda_default(const Context &context) {
    require_gpu();
    report_rate_and_growth(context, device_name(kOnGpu), 3500,
                           [](const Clip &clip) { return stream_rate("", clip, BW_MEMORY_CUDA); });
}

// One change at a time from the default, to show whether any falls off a cliff.
void cuda_options(const Context &context) {
    require_gpu();
    const auto report = [&](const std::string &name, const std::string &options, const Clip &clip,
                            std::optional<Target> target = {}) {
        context.report({.name = name,
                        .ours = stream_rate(options, clip, BW_MEMORY_CUDA),
                        .unit = "frames/s",
                        .target = target,
                        .device = device_name(kOnGpu),
                        .input = clip.name});
    };
    const Clip clip = load_clip(context, 4);
    for (const std::string options :
         {"range=32", "range=512", "block=4", "block=16", "subpel=1", "metric=ssd", "metric=satd",
          "dir=both", "search=full", "goal=coding:metric=satd", "async_depth=4"})
        report(options, options + ":", clip);
    report("goal=coding", "goal=coding:", clip, Target{Target::ours, 2000});
    report("360p", "", load_clip(context, 4, 640, 360), Target{Target::ours, 10'000});
    report("720p", "", load_clip(context, 4, 1280, 720));
    report("2160p", "", load_clip(context, 4, 3840, 2160));
}

void cuda_memory(const Context &context) {
    require_gpu();
    const Clip clip = load_clip(context, 8);
    const PlacedImages pinned(clip.images(), BW_MEMORY_PINNED);
    const PlacedImages on_gpu(clip.images(), BW_MEMORY_CUDA);
    const Usage before = memory_usage();
    const std::string device = device_name(kOnGpu);

    const std::array engines = {std::tuple{"full search", kFullSearch + ":" + kOnGpu, &pinned},
                                std::tuple{"default", kOnGpu, &pinned},
                                std::tuple{"default from the GPU", kOnGpu, &on_gpu}};
    for (const auto &[name, options, placed] : engines) {
        const MotionEstimator engine(options);
        Player player(engine, placed->images());
        player.play(100);
        const Usage early = memory_usage();
        player.play(10'000 - 100);
        const Usage late = memory_usage();

        Row row = {.name = fmt::format("{}, device, 100 frames", name),
                   .ours = early.device_mb - before.device_mb,
                   .unit = "MB",
                   .better = Better::lower,
                   .target = Target{Target::ours, 256},
                   .device = device,
                   .input = clip.name};
        context.report(row);

        row.name = fmt::format("{}, device, 10,000 frames", name);
        row.peer = std::exchange(row.ours, late.device_mb - before.device_mb);
        row.against = "after 100 frames";
        row.target = Target{Target::ratio, 1};
        context.report(row);

        row.name = fmt::format("{}, host RSS, 10,000 frames", name);
        row.ours = late.host_mb;
        row.peer = early.host_mb;
        row.target = std::nullopt;
        context.report(row);
    }
}

} // namespace bw::bench
