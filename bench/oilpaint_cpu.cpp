// Oil paint on the CPU, from host memory to host memory, against OpenCV and serial C++.
#include "bench/oilpaint.hpp"
#include "bench/peers/xphoto.hpp"
#include "bench/timing.hpp"

#include <fmt/core.h>

namespace bw::bench {
namespace {

const std::string kOneThread = "backend=cpu:threads=1";
constexpr int kPeerRuns = 3;

Row time_ours(const std::string &name, const std::string &options, const RgbClip &clip) {
    const blockwarp::OilPainter painter(options);
    const Rgb target = clip.frames[0];
    const auto paint = [&](int run) {
        painter.paint(clip.frames[run % clip.frames.size()].image(), target.image());
    };
    paint(0);
    return {.name = name,
            .ours = median_seconds(9, paint) * 1e3,
            .unit = "ms/frame",
            .better = Better::lower,
            .device = device_name(painter.device_info()),
            .input = clip.name};
}

} // namespace

void oilpaint_opencv(const Context &context) {
    const auto opencv = find_peer<decltype(bw_bench_xphoto)>("xphoto");
    if (!opencv)
        throw Skip("built without OpenCV's xphoto module");

    // It bins colours by their luma, so only gray can be compared.
    const Gray gray = load_clip(context, 2).frames[0];
    const Gray ours{gray.width, gray.height, std::vector<uint8_t>(gray.samples.size())};
    Gray theirs = gray;
    blockwarp::OilPainter(kOneThread + ":levels=256").paint(gray.image(), ours.image());
    opencv(gray.samples.data(), theirs.samples.data(), gray.width, gray.height, 1, 5, 1);
    if (ours.samples != theirs.samples)
        throw std::runtime_error("OpenCV differs on gray at 256 levels");

    const RgbClip clip = load_rgb_clip(context, kPeerRuns);
    Rgb target = clip.frames[0];
    for (const int radius : {5, 20}) {
        Row row = time_ours(fmt::format("radius {}, 20 levels", radius),
                            fmt::format("{}:radius={}", kOneThread, radius), clip);
        row.peer =
            1e3 * median_seconds(kPeerRuns, [&](int run) {
                opencv(clip.frames[run % clip.frames.size()].samples.data(), target.samples.data(),
                       target.width, target.height, 3, radius, divide_up(256, 20));
            });
        row.against = "OpenCV oilPainting";
        if (radius == 5)
            row.target = Target{Target::ratio, 10};
        context.report(row);
    }
}

void oilpaint_serial(const Context &context) {
    const RgbClip clip = load_rgb_clip(context, kPeerRuns);
    const Rgb &frame = clip.frames[0];
    const std::vector<tutorial::Pixel> source = tutorial_pixels(frame);
    std::vector<tutorial::Pixel> target(source.size());
    const auto paint = [&](int /*run*/) {
        const tutorial::Job job{source.data(), target.data(), frame.width, frame.height, 5, 20};
        for (int y = 0; y < frame.height; ++y)
            for (int x = 0; x < frame.width; ++x)
                tutorial::paint_pixel(job, x, y);
    };
    paint(0);
    check_tutorial(painted(kOneThread, frame), target);

    Row row = time_ours("radius 5, 20 levels", kOneThread, clip);
    row.peer = median_seconds(kPeerRuns, paint) * 1e3;
    row.against = "serial C++";
    context.report(row);
}

void oilpaint_cpu(const Context &context) {
    const RgbClip clip = load_rgb_clip(context, kPeerRuns);
    Row soft = time_ours("softness 0.5", kOneThread + ":softness=0.5", clip);
    soft.peer = time_ours("", kOneThread, clip).ours;
    soft.against = "softness 0";
    soft.target = Target{Target::ratio, 1.0 / 3};
    context.report(soft);
    context.report(time_ours("radius 64, 20 levels", kOneThread + ":radius=64", clip));
    context.report(time_ours("radius 5, 256 levels", kOneThread + ":levels=256", clip));
    context.report(time_ours("all threads", "backend=cpu", clip));
}

} // namespace bw::bench
