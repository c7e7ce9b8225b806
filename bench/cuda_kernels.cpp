// The exhaustive kernels alone, timed by CUDA events, against the card's peak and the published
// kernel.
#include "bench/cuda.hpp"
#include "bench/peers/cuda.hpp"
#include "bench/published_search.hpp"
#include "cuda/device.hpp"
#include "runtime/host.hpp"

namespace bw::bench {
namespace {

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

// Over all its sizes.
double published_seconds(const std::shared_ptr<Device> &gpu, const Clip &clip) {
    const PublishedSearch search(gpu, clip);
    double seconds = 0;
    for (const PuSize size : kPublishedSizes) {
        search.check(size);
        seconds += kernel_seconds(search.queue(), 5, [&](int pair) { search.run(size, pair); });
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
        check(search, variant);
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

    // `seconds` is the time of kAllPus.
    void report_times(double seconds) const {
        const BareSearch deep(gpu_, clip_, kTenBits);
        check(deep, kTenBits);
        Row row{.name = "all PUs, 10 bits, time",
                .ours = search_seconds(deep) * 1e3,
                .peer = seconds * 1e3,
                .against = "8 bits",
                .unit = "ms/frame",
                .better = Better::lower,
                .target = Target{Target::ratio, 1.0 / 3},
                .device = device_,
                .input = clip_.name};
        context_.report(row);

        row.name = "all PUs, range 32, time";
        row.ours = seconds * 1e3;
        row.peer = published_seconds(gpu_, clip_) * 1e3;
        row.against = "published kernel, 12 PU sizes";
        row.target = std::nullopt;
        context_.report(row);
    }

private:
    void check(const BareSearch &search, const Variant &variant) const {
        search.check_against(BareSearch(open_host_device(Backend::cpu, 0), clip_, variant));
    }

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
    const double seconds = bench.report_share(kAllPus, Target{Target::ratio, 0.5});
    bench.report_share({"block 16, range 32", "range=32:block=16"}, Target{Target::ratio, 0.7});
    bench.report_times(seconds);
}

void cuda_sweep(const Context &context) {
    require_gpu();
    const KernelBench bench(context);
    for (const Variant &variant : kSweep)
        bench.report_share(variant);
}

} // namespace bw::bench
