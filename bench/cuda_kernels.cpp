// The exhaustive kernels alone, timed by CUDA events, against the card's peak and the published
// kernel.
#include "bench/bare_search.hpp"
#include "bench/cuda_memory.hpp"
#include "bench/cuda_timing.hpp"
#include "bench/peers/cuda.hpp"
#include "cuda/device.hpp"
#include "runtime/host.hpp"

#include <fmt/core.h>

namespace bw::bench {
namespace {

struct Shape {
    int width, height;
};

constexpr std::array kPublishedShapes = std::to_array<Shape>({{4, 8},
                                                              {8, 4},
                                                              {8, 8},
                                                              {8, 16},
                                                              {16, 8},
                                                              {16, 16},
                                                              {16, 32},
                                                              {32, 16},
                                                              {32, 32},
                                                              {32, 64},
                                                              {64, 32},
                                                              {64, 64}});

double search_seconds(const BareSearch &search) {
    return kernel_seconds(search.queue(), 21, [&](int run) { search.run(run); });
}

// In pixel differences a second.
double measure_peak(Device &gpu) {
    const auto queue = gpu.make_queue();
    const auto sink = allocate_on_gpu<uint32_t>(1);
    double differences = 0;
    const double seconds = kernel_seconds(*queue, 51, [&](int) {
        cuda::launch_on(*queue, [&](cudaStream_t stream) {
            differences = cuda_peers::queue_sad_peak(stream, sink.get());
        });
    });
    return differences / seconds;
}

// `keys` are the published kernel's for `shape`, and `matches` ours for the whole tree.
void check_published(const me::Layout &layout, const std::vector<me::Match> &matches, Shape shape,
                     const std::vector<uint64_t> &keys) {
    const int across = layout.ctu_columns * me::kCtuSize / shape.width;
    for (int i = 0; i < std::ssize(matches); ++i) {
        const int ctu = i / layout.slots;
        const me::PredictionUnit unit = me::unit_at(layout, ctu % layout.ctu_columns,
                                                    ctu / layout.ctu_columns, i % layout.slots);
        const auto [x, y, width, height] = unit.area;
        if (!unit.exists || width != shape.width || height != shape.height)
            continue;
        const me::Match theirs = me::match_of_key(keys[y / height * across + x / width],
                                                  cuda_peers::kPublishedRange, {});
        if (theirs.cost != matches[i].cost || !me::same_vector(theirs.vector, matches[i].vector))
            throw std::runtime_error(fmt::format(
                "the published kernel differs on the {}x{} PU at ({}, {})", width, height, x, y));
    }
}

// Over all its shapes.
double published_seconds(const std::shared_ptr<Device> &gpu, const Clip &clip) {
    const BareSearch search(gpu, clip, {"without a rate", "range=32:rate_weight=0"});
    search.run(0);
    const std::vector<me::Match> matches = search.matches();
    const me::Layout layout = search.pass(0).layout;

    std::vector<uint64_t> keys(me::ctu_count(layout) * me::kCellsPerCtu);
    const auto keys_on_gpu = allocate_on_gpu<uint64_t>(keys.size());
    search.queue().fill(keys_on_gpu.get(), 0, keys.size() * sizeof keys[0]);
    double seconds = 0;
    for (const Shape shape : kPublishedShapes) {
        const auto enqueue = [&](int pair) {
            const me::ExhaustivePass pass = search.pass(pair);
            cuda::launch_on(search.queue(), [&](cudaStream_t stream) {
                cuda_peers::queue_published_search(stream, pass.current, pass.reference,
                                                   shape.width, shape.height, keys_on_gpu.get());
            });
        };
        enqueue(0);
        search.queue().copy_bytes(keys.data(), keys_on_gpu.get(), keys.size() * sizeof keys[0]);
        search.queue().finish();
        check_published(layout, matches, shape, keys);
        seconds += kernel_seconds(search.queue(), 5, enqueue);
    }
    return seconds;
}

class KernelBench {
public:
    explicit KernelBench(const Context &context)
        : context_(context),
          gpu_(cuda::open_device(nullptr, 0)),
          clip_(load_clip(context, 4)),
          device_(device_name("backend=cuda")),
          peak_(measure_peak(*gpu_)) {}

    // Returns the seconds of one frame.
    double report_share(const Variant &variant, std::optional<Target> target = {}) const {
        const BareSearch search(gpu_, clip_, variant);
        search.check_against(BareSearch(open_host_device(Backend::cpu, 0), clip_, variant));
        const double seconds = search_seconds(search);
        context_.report({.name = variant.name,
                         .ours = search.differences() / seconds / 1e12,
                         .peer = peak_ / 1e12,
                         .against = "packed-SAD peak",
                         .unit = "T differences/s",
                         .target = target,
                         .device = device_,
                         .input = clip_.name});
        return seconds;
    }

    void report_against_published(double seconds) const {
        context_.report({.name = "all PUs, range 32, time",
                         .ours = seconds * 1e3,
                         .peer = published_seconds(gpu_, clip_) * 1e3,
                         .against = "published kernel, 12 PU sizes",
                         .unit = "ms/frame",
                         .better = Better::lower,
                         .device = device_,
                         .input = clip_.name});
    }

private:
    const Context &context_;
    std::shared_ptr<Device> gpu_;
    Clip clip_;
    std::string device_;
    double peak_;
};

} // namespace

void cuda_kernels(const Context &context) {
    require_gpu();
    const KernelBench bench(context);
    const double seconds = bench.report_share(kAllPus, Target{Target::ratio, 0.35});
    bench.report_share({"block 16, range 32", "range=32:block=16"});
    bench.report_against_published(seconds);
}

void cuda_sweep(const Context &context) {
    require_gpu();
    const KernelBench bench(context);
    for (const Variant &variant : kSweep)
        bench.report_share(variant);
}

} // namespace bw::bench
