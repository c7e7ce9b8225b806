// Dense flow on CUDA, from RGB pictures on the device to a flow on the device.
#include "bench/clip.hpp"
#include "bench/cuda.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

namespace bw::bench {
namespace {

// The calls take the pairs of `pairs` + 1 consecutive frames.
void report_flow(const Context &context, int width, int height, int pairs,
                 std::optional<Target> target) {
    constexpr int kCalls = 10;
    const RgbClip clip = load_rgb_clip(context, std::min(pairs + 1, 32), width, height);
    std::vector<bw_image> frames(pairs + 1);
    for (int i = 0; i <= pairs; ++i)
        frames[i] = clip.frames[back_and_forth(i, clip.frames.size())].image();
    const PlacedImages placed(frames, BW_MEMORY_CUDA);
    std::vector<const bw_image *> images;
    for (const bw_image &image : placed.images())
        images.push_back(&image);

    const std::size_t floats = std::size_t{2} * width * height;
    const auto vectors = allocate_on_gpu<float>(floats * pairs);
    const bw_flow flow{sizeof flow, images.size() - 1, &images[1], images.data(), vectors.get()};
    const blockwarp::MotionEstimator engine("backend=cuda");
    engine.flow(flow);
    std::vector<float> last(floats), expected(floats);
    cuda::check(cudaMemcpy(last.data(), vectors.get() + floats * (pairs - 1),
                           floats * sizeof(float), cudaMemcpyDefault),
                "copy a flow");
    blockwarp::MotionEstimator("backend=cpu")
        .flow(frames[pairs], frames[pairs - 1], expected.data());
    if (last != expected)
        throw std::runtime_error("the flow differs from that of backend=cpu");

    const double seconds = median_seconds(5, [&](int) {
        for (int call = 0; call < kCalls; ++call)
            engine.flow(flow);
        cuda::check(cudaDeviceSynchronize(), "run the flow");
    });
    context.report({.name = fmt::format("{}x{}, {} to a call", width, height, pairs),
                    .ours = kCalls * pairs / seconds,
                    .unit = "pairs/s",
                    .target = target,
                    .device = device_name("backend=cuda"),
                    .input = clip.name});
}

} // namespace

void cuda_flow(const Context &context) {
    require_gpu();
    report_flow(context, 1920, 1080, 16, Target{Target::ours, 1300});
    report_flow(context, 1920, 1080, 1, {});
    report_flow(context, 224, 224, 256, Target{Target::ours, 25'000});
    report_flow(context, 224, 224, 16, {});
}

} // namespace bw::bench
