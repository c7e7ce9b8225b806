// Oil paint on CUDA: its kernels against the tutorial's, and its stream.
#include "bench/cuda.hpp"
#include "bench/oilpaint.hpp"
#include "cuda/device.hpp"
#include "painterly/plan.hpp"
#include "painterly/settings.hpp"

#include <fmt/core.h>

namespace bw::bench {
namespace {

const std::string kOnGpu = "backend=cuda";
// With their targets, more than a GPU's cache holds.
constexpr int kFrames = 12;

// `target` holds the clip's first frame, painted.
void check_against_cpu(const RgbClip &clip, const std::string &options, const bw_image &target) {
    Rgb ours = clip.frames[0];
    cuda::check(
        cudaMemcpy(ours.samples.data(), target.planes[0], ours.samples.size(), cudaMemcpyDefault),
        "copy a frame");
    if (ours.samples != painted(options + ":backend=cpu", clip.frames[0]).samples)
        throw std::runtime_error(fmt::format("backend=cpu differs at {}", options));
}

class KernelBench {
public:
    explicit KernelBench(const Context &context)
        : pool_(std::make_shared<BufferPool>(cuda::open_device(nullptr, 0))),
          clip_(load_rgb_clip(context, kFrames)),
          sources_(clip_.images(), BW_MEMORY_CUDA),
          targets_(clip_.images(), BW_MEMORY_CUDA) {}

    [[nodiscard]] Row time_ours(const std::string &name, const std::string &options) const {
        Batch batch(pool_, pool_->device().make_queue());
        const paint::Brush brush = paint::read_brush({paint::option_table(), options});
        const auto canvas = [](const PlacedImages &placed, size_t run) {
            return paint::canvas_of(Image(placed.images()[run % placed.images().size()]));
        };
        paint::BinPass bin =
            paint::plan_binning(batch, canvas(sources_, 0), canvas(targets_, 0), brush.levels);
        const double seconds = kernel_seconds(batch.queue(), 49, [&](int run) {
            bin.source = canvas(sources_, run);
            paint::paint_binned(batch, bin, canvas(targets_, run), brush);
        });
        check_against_cpu(clip_, options, targets_.images()[0]);
        return {.name = name,
                .ours = seconds * 1e3,
                .unit = "ms/frame",
                .better = Better::lower,
                .device = device_name(kOnGpu),
                .input = clip_.name};
    }

    [[nodiscard]] Row against_tutorial(int radius, int levels, double least_ratio) const {
        const std::string options = fmt::format("radius={}:levels={}", radius, levels);
        Row row = time_ours(fmt::format("radius {}, {} levels", radius, levels), options);

        // It is given one frame over and over, which stays in the cache.
        const Rgb &frame = clip_.frames[0];
        std::vector<tutorial::Pixel> pixels = tutorial_pixels(frame);
        Batch batch(pool_, pool_->device().make_queue());
        const tutorial::Job job{upload<tutorial::Pixel>(batch, pixels),
                                batch.allocate<tutorial::Pixel>(pixels.size()),
                                frame.width,
                                frame.height,
                                radius,
                                levels};
        row.peer = 1e3 * kernel_seconds(batch.queue(), 3, [&](int) {
                       cuda::launch_on(batch.queue(), [&](cudaStream_t stream) {
                           tutorial::queue_kernel(stream, job);
                       });
                   });
        batch.queue().copy_bytes(pixels.data(), job.target, pixels.size() * sizeof pixels[0]);
        batch.queue().finish();
        check_tutorial(painted(options + ":" + kOnGpu, frame), pixels);
        row.against = "the tutorial's kernel";
        row.target = Target{Target::ratio, least_ratio};
        return row;
    }

private:
    std::shared_ptr<BufferPool> pool_;
    RgbClip clip_;
    PlacedImages sources_, targets_;
};

double stream_rate(const RgbClip &clip, bw_memory memory) {
    const PlacedImages from(clip.images(), memory), to(clip.images(), memory);
    const std::vector<bw_image> &sources = from.images(), &targets = to.images();
    constexpr int kFramesPlayed = 300;
    const blockwarp::OilPainter painter(kOnGpu);
    const auto play = [&](int /*run*/) {
        int received = 0;
        for (size_t frame = 0; frame < kFramesPlayed; ++frame) {
            painter.send(sources[frame % sources.size()], targets[frame % targets.size()]);
            while (painter.receive())
                ++received;
        }
        painter.end_stream();
        while (painter.receive())
            ++received;
        if (received != kFramesPlayed)
            throw std::runtime_error("the stream lost frames");
    };
    play(0);
    check_against_cpu(clip, "", targets[0]);
    return kFramesPlayed / median_seconds(5, play);
}

} // namespace

void oilpaint_kernels(const Context &context) {
    require_gpu();
    const KernelBench bench(context);
    const Row hard = bench.against_tutorial(5, 20, 45);
    context.report(hard);
    context.report(bench.against_tutorial(20, 20, 100));
    context.report(bench.against_tutorial(5, 256, 15));
    context.report(bench.against_tutorial(20, 256, 60));
    context.report(bench.time_ours("radius 64, 20 levels", "radius=64"));
    context.report(bench.time_ours("radius 64, 256 levels", "radius=64:levels=256"));

    Row soft = bench.time_ours("softness 0.5", "softness=0.5");
    soft.peer = hard.ours;
    soft.against = "softness 0";
    soft.target = Target{Target::ratio, 1.0 / 3};
    context.report(soft);
}

void oilpaint_stream(const Context &context) {
    require_gpu();
    const RgbClip clip = load_rgb_clip(context, kFrames);
    const auto row_for = [&](const char *name, bw_memory memory, std::optional<Target> target) {
        return Row{.name = name,
                   .ours = stream_rate(clip, memory),
                   .unit = "frames/s",
                   .target = target,
                   .device = device_name(kOnGpu),
                   .input = clip.name};
    };
    context.report(row_for("pinned frames", BW_MEMORY_PINNED, Target{Target::ours, 1500}));
    context.report(row_for("device frames", BW_MEMORY_CUDA, {}));
}

} // namespace bw::bench
