// The filters along motion on CUDA, from 4:2:0 frames on the device to results on the device.
#include "bench/clip.hpp"
#include "bench/cuda.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <random>

namespace bw::bench {
namespace {

constexpr int kRate = 25;

struct Job {
    const char *filter;
    const char *options;
    double least_rate;

    [[nodiscard]] std::string name() const {
        return *options ? fmt::format("{}/{}", filter, options) : filter;
    }
    [[nodiscard]] blockwarp::Filter open(const char *backend) const {
        return blockwarp::Filter(filter, fmt::format("backend={}:{}", backend, options));
    }
};

constexpr std::array kJobs{Job{"denoise", "preset=good", 200}, Job{"denoise", "preset=fast", 600},
                           Job{"interpolate", "fps=50", 1000}, Job{"stabilize", "", 1000}};

// NV12's two planes, one below the other, with a little noise.
Gray stacked_planes(const Rgb &rgb, std::minstd_rand &noise) {
    Gray planes{rgb.width, rgb.height * 3 / 2, {}};
    const auto add = [&](int value) {
        planes.samples.push_back(std::clamp(value + static_cast<int>(noise() % 9) - 4, 0, 255));
    };
    const auto at = [&](int x, int y) { return &rgb.samples[size_t{3} * (y * rgb.width + x)]; };
    const auto luma = [](const uint8_t *pixel) { return (pixel[0] + 2 * pixel[1] + pixel[2]) / 4; };
    for (int y = 0; y < rgb.height; ++y)
        for (int x = 0; x < rgb.width; ++x)
            add(luma(at(x, y)));
    for (int y = 0; y < rgb.height; y += 2)
        for (int x = 0; x < rgb.width; ++x)
            add(128 + (at(x, y)[x % 2 ? 0 : 2] - luma(at(x, y))) / 2);
    return planes;
}

bw_image as_nv12(bw_image stacked) {
    stacked.format = BW_FORMAT_NV12;
    stacked.height = stacked.height * 2 / 3;
    stacked.planes[1] =
        static_cast<uint8_t *>(stacked.planes[0]) + stacked.strides[0] * stacked.height;
    stacked.strides[1] = stacked.strides[0];
    return stacked;
}

Clip load_stacked_clip(const Context &context, int count, int width, int height) {
    const RgbClip rgb = load_rgb_clip(context, count, width, height);
    Clip clip{rgb.name, {}};
    std::minstd_rand noise(count);
    for (const Rgb &frame : rgb.frames)
        clip.frames.push_back(stacked_planes(frame, noise));
    return clip;
}

std::vector<bw_image> as_nv12(std::vector<bw_image> images) {
    std::ranges::transform(images, images.begin(), [](bw_image image) { return as_nv12(image); });
    return images;
}

// Calls `take` with each result of `count` frames.
template <class Take>
void play(const blockwarp::Filter &filter, const std::vector<bw_image> &images, int count,
          const Take &take) {
    const auto receive = [&] {
        while (const blockwarp::Frame result = filter.receive())
            take(*result);
    };
    for (int time = 0; time < count; ++time) {
        const bw_image &image = images[back_and_forth(time, images.size())];
        filter.send({sizeof(bw_frame), &image, time, 1, {1, kRate}});
        receive();
    }
    filter.end_stream();
    receive();
}

void check_against_cpu(const Job &job, const Clip &clip, const PlacedImages &placed) {
    const auto results = [&](const char *backend, const std::vector<bw_image> &images) {
        std::vector<std::vector<uint8_t>> all;
        play(job.open(backend), as_nv12(images), 4, [&](const bw_frame &result) {
            Gray copy = clip.frames[0];
            const bw_image target = as_nv12(copy.image());
            blockwarp::check(bw_frame_copy(&result, &target));
            all.push_back(std::move(copy.samples));
        });
        return all;
    };
    if (results("cuda", placed.images()) != results("cpu", clip.images()))
        throw std::runtime_error(fmt::format("{} differs from backend=cpu", job.name()));
}

double results_per_second(const Job &job, const std::vector<bw_image> &images, int count) {
    const blockwarp::Filter filter = job.open("cuda");
    return median_of(3, [&](int) {
        int results = 0;
        const double seconds =
            seconds_of([&] { play(filter, images, count, [&](const bw_frame &) { ++results; }); });
        return results / seconds;
    });
}

// The same planes as P010.
Clip widened(Clip clip) {
    for (Gray &frame : clip.frames) {
        std::vector<uint8_t> words(2 * frame.samples.size());
        for (size_t i = 0; i < frame.samples.size(); ++i)
            words[2 * i + 1] = frame.samples[i];
        frame = {2 * frame.width, frame.height, std::move(words)};
    }
    return clip;
}

} // namespace

void cuda_filters(const Context &context) {
    require_gpu();
    const Clip clip = load_stacked_clip(context, 24, 1920, 1080);
    const PlacedImages placed(clip.images(), BW_MEMORY_CUDA);
    for (const Job &job : kJobs) {
        check_against_cpu(job, clip, placed);
        context.report({.name = job.name(),
                        .ours = results_per_second(job, as_nv12(placed.images()), 300),
                        .unit = "frames/s out",
                        .target = Target{Target::ours, job.least_rate},
                        .device = device_name("backend=cuda"),
                        .input = clip.name});
    }
}

// One change at a time from the default, to show whether any falls off a cliff.
void cuda_filters_sweep(const Context &context) {
    require_gpu();
    constexpr int kDistinct = 6, kFrames = 100;
    const auto report = [&](const Job &job, const char *change, const std::string &input,
                            const std::vector<bw_image> &images) {
        context.report({.name = job.name() + change,
                        .ours = results_per_second(job, images, kFrames),
                        .unit = "frames/s out",
                        .device = device_name("backend=cuda"),
                        .input = input});
    };
    const auto report_all = [&](const char *change, const std::string &input,
                                const std::vector<bw_image> &images) {
        for (const Job &job : kJobs)
            report(job, change, input, images);
    };

    for (const auto &[name, width, height] :
         {std::tuple{", 360p", 640, 360}, {", 1918x1078", 1918, 1078}, {", 2160p", 3840, 2160}}) {
        const Clip clip = load_stacked_clip(context, kDistinct, width, height);
        report_all(name, clip.name, as_nv12(PlacedImages(clip.images(), BW_MEMORY_CUDA).images()));
    }

    const RgbClip rgb = load_rgb_clip(context, kDistinct);
    report_all(", RGB", rgb.name, PlacedImages(rgb.images(), BW_MEMORY_CUDA).images());

    const Clip clip = load_stacked_clip(context, kDistinct, 1920, 1080);
    const PlacedImages wide(widened(clip).images(), BW_MEMORY_CUDA);
    std::vector<bw_image> deep = as_nv12(wide.images());
    for (bw_image &image : deep) {
        image.width /= 2;
        image.bit_depth = 16;
    }
    report_all(", 16 bits", clip.name, deep);
    report_all(", from the host", clip.name, as_nv12(clip.images()));

    const PlacedImages placed(clip.images(), BW_MEMORY_CUDA);
    for (const Job &job : {Job{"denoise", "radius=0"},
                           {"denoise", "radius=8"},
                           {"denoise", "preset=fast:radius=8"},
                           {"denoise", "sigma=10"},
                           {"interpolate", "fps=60"},
                           {"interpolate", "fps=240"},
                           {"interpolate", "fps=50:repeats=skip"},
                           {"interpolate", "fps=50:mi_mode=blend"},
                           {"stabilize", "smoothing=120"},
                           {"stabilize", "keep=0.5"}})
        report(job, "", clip.name, as_nv12(placed.images()));
}

void cuda_filters_memory(const Context &context) {
    require_gpu();
    constexpr int kFrames = 10'000;
    const Clip small = load_stacked_clip(context, 8, 640, 360);
    const Clip large = load_stacked_clip(context, 4, 3840, 2160);
    for (const Job &job : kJobs) {
        // The most that each half of the stream uses, since a pool's idle buffers come and go.
        const auto peaks = [&](const Clip &clip, int count, double host_weight) {
            const PlacedImages placed(clip.images(), BW_MEMORY_CUDA);
            const auto in_use = [&] {
                const Usage usage = memory_usage();
                return usage.device_mb + host_weight * usage.host_mb;
            };
            const double before = in_use();
            std::array<double, 2> most{};
            play(job.open("cuda"), as_nv12(placed.images()), count, [&](const bw_frame &result) {
                double &peak = most.at(2 * result.source / count);
                if (result.source % 10 == 0)
                    peak = std::max(peak, in_use() - before);
            });
            return most;
        };
        const auto report = [&](const char *what, const Clip &clip, double megabytes, double most) {
            context.report({.name = fmt::format("{}, {}", job.name(), what),
                            .ours = std::round(megabytes),
                            .unit = "MB",
                            .better = Better::lower,
                            .target = Target{Target::ours, most},
                            .device = device_name("backend=cuda"),
                            .input = clip.name});
        };
        const auto [early, late] = peaks(small, kFrames, 1);
        report("growth over 10,000 frames", small, late - early, 5);
        report("on the device", large, std::ranges::max(peaks(large, 100, 0)), 4000);
    }
}

} // namespace bw::bench
