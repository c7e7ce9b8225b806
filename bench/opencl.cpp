// OpenCL against CUDA on one GPU, and on a CPU against a GPU. Both sides are timed alike: a run of
// launches on the wall clock, so that neither API's own timer is trusted.
#include "api/devices.hpp"
#include "base/error.hpp"
#include "bench/oilpaint.hpp"
#include "bench/player.hpp"
#include "bench/published_search.hpp"
#include "bench/timing.hpp"
#include "opencl/device.hpp"
#include "painterly/plan.hpp"
#include "painterly/settings.hpp"
#include "runtime/host.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bw::bench {
namespace {

std::shared_ptr<Device> open_opencl(int index, opencl::Kind kind) {
    try {
        return opencl::open_device(index, kind);
    } catch (const Error &error) {
        if (error.status() != BW_ERROR_UNAVAILABLE)
            throw;
        throw Skip(error.what());
    }
}

std::string name_of(const Device &device) {
    return fmt::format("{} ({})", device.info().name, device.info().detail);
}

// One card under both.
struct Card {
    Card() {
        require_gpu();
        cuda = api::open_device({.backend = Backend::cuda}, nullptr, Log()).pool->shared_device();
        opencl = open_opencl(0, opencl::Kind::gpu);
        if (opencl->info().name != cuda->info().name)
            throw Skip("the first GPUs of CUDA and of OpenCL are not the same");
    }

    // time(device) gives the seconds of a frame.
    template <class Time>
    [[nodiscard]] Row compare(const std::string &name, const std::string &input, const Time &time,
                              std::optional<Target> target = {}) const {
        return {.name = name,
                .ours = time(opencl) * 1e3,
                .peer = time(cuda) * 1e3,
                .against = "CUDA",
                .unit = "ms/frame",
                .better = Better::lower,
                .target = target,
                .device = name_of(*opencl),
                .input = input};
    }

    std::shared_ptr<Device> cuda, opencl;
};

template <class Enqueue>
double seconds_each(Queue &queue, int launches, const Enqueue &enqueue) {
    const int runs = launches > 1 ? 3 : 1; // A lone launch is a CPU's, and takes seconds.
    const auto run = [&](int /*run*/) {
        for (int launch = 0; launch < launches; ++launch)
            enqueue(launch);
        queue.finish();
    };
    return median_seconds(runs, run) / launches;
}

double one_pass_seconds(const std::shared_ptr<Device> &device, const Clip &clip, int launches) {
    const BareSearch search(device, clip, kAllPus);
    search.check_against(BareSearch(open_host_device(Backend::cpu, 0), clip, kAllPus));
    return seconds_each(search.queue(), launches, [&](int pair) { search.run(pair); });
}

double published_seconds(const PublishedSearch &search, PuSize size, int launches) {
    search.check(size);
    return seconds_each(search.queue(), launches, [&](int pair) { search.run(size, pair); });
}

double paint_seconds(const std::shared_ptr<Device> &device, const RgbClip &clip) {
    constexpr int kLaunches = 100;
    const auto pool = std::make_shared<BufferPool>(device);
    const paint::Brush brush = paint::read_brush({paint::option_table(), ""});
    Rgb result = clip.frames[0];
    Batch batch(pool, device->make_queue());
    std::vector<paint::Canvas> sources;
    sources.reserve(clip.frames.size());
    for (const Rgb &frame : clip.frames)
        sources.push_back(
            paint::canvas_of(copy_to_device(batch, Image(frame.image()), Planes::luma)));
    Delivery delivery(batch, Image(result.image()));
    const paint::Canvas target = paint::canvas_of(delivery.canvas());
    paint::BinPass bin = paint::plan_binning(batch, sources[0], target, brush.levels);
    const auto enqueue = [&](int launch) {
        bin.source = sources[launch % sources.size()];
        paint::paint_binned(batch, bin, target, brush);
    };

    enqueue(0);
    delivery.queue_download(batch);
    batch.queue().finish();
    delivery.finish();
    if (result.samples != painted("backend=cpu", clip.frames[0]).samples)
        throw std::runtime_error("backend=cpu paints differently");
    return seconds_each(batch.queue(), kLaunches, enqueue);
}

std::string name_of(PuSize size) {
    return fmt::format("{}x{}", size.width, size.height);
}

} // namespace

void opencl_kernels(const Context &context) {
    const Card card;
    const Target half{Target::ratio, 0.5};
    const Clip clip = load_clip(context, 4);
    context.report(card.compare(
        kAllPus.name, clip.name,
        [&](const auto &device) { return one_pass_seconds(device, clip, 50); }, half));
    const RgbClip colours = load_rgb_clip(context, 4);
    context.report(card.compare(
        "oil paint", colours.name,
        [&](const auto &device) { return paint_seconds(device, colours); }, half));
}

void opencl_published(const Context &context) {
    const Card card;
    const Clip clip = load_clip(context, 4);
    const PublishedSearch in_cuda(card.cuda, clip);
    const PublishedSearch in_opencl(card.opencl, clip);
    for (const PuSize size : kPublishedSizes)
        context.report(card.compare(name_of(size), clip.name, [&](const auto &device) {
            return published_seconds(device == card.cuda ? in_cuda : in_opencl, size, 10);
        }));
}

// The GPU is the peer where the machine has both.
void opencl_cpu(const Context &context) {
    const std::shared_ptr<Device> first = open_opencl(0, opencl::Kind::any);
    const std::shared_ptr<Device> cpu =
        open_opencl(static_cast<int>(opencl::list_devices().size()) - 1, opencl::Kind::any);
    if (cpu->info().is_gpu)
        throw Skip("no OpenCL driver offers the CPU");

    const Clip clip = load_clip(context, 2);
    const auto report = [&](const std::string &name, const auto &time) {
        Row row{.name = name,
                .ours = time(cpu, 1) * 1e3,
                .unit = "ms/frame",
                .better = Better::lower,
                .device = name_of(*cpu),
                .input = clip.name};
        if (first->info().is_gpu) {
            row.peer = time(first, 10) * 1e3;
            row.against = "OpenCL on " + first->info().name;
        }
        context.report(row);
    };
    report(kAllPus.name, [&](const auto &device, int launches) {
        return one_pass_seconds(device, clip, launches);
    });
    for (const PuSize size : kPublishedSizes)
        report(name_of(size), [&](const auto &device, int launches) {
            return published_seconds(PublishedSearch(device, clip), size, launches);
        });
}

// Whole searches, from and to host memory.
void opencl_default(const Context &context) {
    const std::string device = name_of(*open_opencl(0, opencl::Kind::gpu));
    const Clip clip = load_clip(context, 8);
    for (const std::string goal : {"goal=motion", "goal=coding"}) {
        const blockwarp::MotionEstimator ours(goal + ":backend=opencl");
        const blockwarp::MotionEstimator cpu(goal + ":backend=cpu");
        check_same_blocks(first_field(ours, clip), first_field(cpu, clip), "backend=cpu");
        context.report({.name = goal,
                        .ours = Player(ours, clip.images()).frames_per_second(3, 30),
                        .peer = Player(cpu, clip.images()).frames_per_second(3, 10),
                        .against = device_name(cpu.device_info()),
                        .unit = "frames/s",
                        .device = device,
                        .input = clip.name});
    }
}

// The default search, from and to host memory, on a card that has both.
void opencl_share(const Context &context) {
    require_gpu();
    const Clip clip = load_clip(context, 8);
    const blockwarp::MotionEstimator ours("backend=opencl");
    const blockwarp::MotionEstimator cuda("backend=cuda");
    check_same_blocks(first_field(ours, clip), first_field(cuda, clip), "backend=cuda");
    context.report({.ours = Player(ours, clip.images()).frames_per_second(5, 200),
                    .peer = Player(cuda, clip.images()).frames_per_second(5, 200),
                    .against = "CUDA",
                    .unit = "frames/s",
                    .device = device_name(ours.device_info()),
                    .input = clip.name});
}

// How much longer a new process's first search takes than its second, once another process has
// left the programs on disk. The picture is small, so that little of that is allocation.
void opencl_start(const Context &context) {
    const Clip clip = load_clip(context, 2, 256, 256);
    const auto extra_seconds = [&] {
        const blockwarp::MotionEstimator estimator("backend=opencl");
        const auto search = [&] { first_field(estimator, clip); };
        const double first = seconds_of(search);
        return first - seconds_of(search);
    };
    const pid_t builder = fork();
    if (builder == 0) {
        try {
            extra_seconds();
        } catch (const std::exception &) {
            _exit(1); // The parent meets the same failure, and reports it.
        }
        _exit(0);
    }
    waitpid(builder, nullptr, 0);
    const std::string device = name_of(*open_opencl(0, opencl::Kind::any));
    context.report({.name = "the default search's programs, from the cache",
                    .ours = extra_seconds() * 1e3,
                    .unit = "ms",
                    .better = Better::lower,
                    .target = Target{Target::ours, 100},
                    .device = device,
                    .input = clip.name});
}

} // namespace bw::bench
