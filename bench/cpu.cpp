// The CPU back end by itself: its exhaustive pass, its threads, and the default options.
#include "bench/bare_search.hpp"
#include "bench/peers/dis.hpp"
#include "bench/player.hpp"
#include "bench/timing.hpp"
#include "runtime/host.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

namespace bw::bench {
namespace {

using blockwarp::MotionEstimator;

const std::string kOneThread = "backend=cpu:threads=1";

} // namespace

void cpu_sweep(const Context &context) {
    const auto cpu = open_host_device(Backend::cpu, 1);
    const auto reference = open_host_device(Backend::reference, 1);
    const Clip corner = load_clip(context, 2, 64, 64); // All that the reference does quickly.
    const Clip band = load_clip(context, 4, 1920, 128);

    const auto measure = [&](const Variant &variant) -> Row {
        BareSearch(cpu, corner, variant).check_against(BareSearch(reference, corner, variant));
        const BareSearch search(cpu, band, variant);
        search.run(0);
        const double seconds = median_seconds(5, [&](int run) { search.run(run); });
        return {.name = variant.name,
                .ours = search.differences() / seconds / 1e9,
                .unit = "G differences/s",
                .device = device_name(kOneThread),
                .input = band.name};
    };
    Row headline = measure(kAllPus);
    headline.target = Target{Target::ours, 10};
    if (hwy::SupportedTargets() & HWY_AVX3) {
        hwy::SetSupportedTargetsForTest(HWY_AVX2);
        headline.peer = measure(kAllPus).ours;
        headline.against = "the same with AVX2";
        hwy::SetSupportedTargetsForTest(0);
    }
    context.report(headline);
    for (const Variant &variant : kSweep)
        context.report(measure(variant));
}

void cpu_threads(const Context &context) {
    const int threads = ThreadPool(0).threads();
    if (threads == 1)
        throw Skip("this process may use one core only");
    const Clip clip = load_clip(context, 4);
    const MotionEstimator one(kFullSearch + ":" + kOneThread);
    const MotionEstimator all(kFullSearch + ":backend=cpu");
    check_same_blocks(first_field(all, clip), first_field(one, clip), "one thread");

    constexpr int kTargetThreads = 16;
    constexpr int kRuns = 9; // Several seconds a side, since all cores are seldom quiet at once.
    context.report(
        {.name = fmt::format("full search, {} threads", threads),
         .ours = Player(all, clip.images()).frames_per_second(kRuns, 2 * threads),
         .peer = Player(one, clip.images()).frames_per_second(kRuns, 2),
         .against = "one thread",
         .unit = "frames/s",
         .target = threads < kTargetThreads ? std::optional<Target>() : Target{Target::ratio, 10},
         .device = device_name("backend=cpu"),
         .input = clip.name});
}

void cpu_default(const Context &context) {
    const Clip corner = load_clip(context, 2, 256, 192);
    check_same_blocks(first_field(MotionEstimator(kOneThread), corner),
                      first_field(MotionEstimator("backend=reference"), corner), "the reference");
    report_rate_and_growth(context, device_name(kOneThread), 25, [](const Clip &clip) {
        const MotionEstimator engine(kOneThread);
        const int runs = std::max(static_cast<int>(2e7 / clip.pixels()), 3);
        return Player(engine, clip.images()).frames_per_second(runs, 1);
    });
}

void cpu_flow(const Context &context) {
    const Clip clip = load_clip(context, 2);
    const Gray &current = clip.frames[1];
    const Gray &reference = clip.frames[0];
    std::vector<float> flow(2 * current.samples.size());
    const MotionEstimator engine(kOneThread);
    Row row{.ours =
                1e3 *
                median_seconds(
                    5, [&](int) { engine.flow(current.image(), reference.image(), flow.data()); }),
            .unit = "ms/pair",
            .better = Better::lower,
            .device = device_name(kOneThread),
            .input = clip.name};
    if (const auto dis = find_peer<decltype(bw_bench_dis)>("dis")) {
        row.peer = 1e3 * median_seconds(5, [&](int) {
                       dis(current.samples.data(), reference.samples.data(), current.width,
                           current.height, flow.data());
                   });
        row.against = "OpenCV DIS, medium";
        row.target = Target{Target::ratio, 1};
    }
    context.report(row);
}

} // namespace bw::bench
