// JPEG files in ordinary memory to RGB in device memory, against nvJPEG.
#include "bench/cuda.hpp"
#include "bench/jpeg_photos.hpp"
#include "bench/peers/nvjpeg.hpp"
#include "bench/timing.hpp"
#include "jpeg_gpu/tuner/encode.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <numeric>

namespace bw::bench {
namespace {

// nvJPEG ignores EXIF orientation too.
const std::string kOurOptions = "backend=cuda:orient=0";
constexpr int kBatchSize = 128;
// Its arithmetic and upsampling are not libjpeg-turbo's, but a wrong picture is far further off.
constexpr double kPeersMeanError = 2;

void wait_for_gpu() {
    cuda::check(cudaDeviceSynchronize(), "decode a picture");
}

// Files that are decoded together, where to, and what libjpeg-turbo makes of them.
class Workload {
public:
    Workload(const Photos &photos, std::size_t first, std::size_t count)
        : stride_(std::size_t{3} * photos.width),
          picture_bytes_(stride_ * photos.height),
          expected_(count * picture_bytes_),
          pixels_(allocate_on_gpu<uint8_t>(expected_.size())) {
        std::vector<bw_image> on_host;
        for (const std::vector<uint8_t> &file : std::span(photos.files).subspan(first, count)) {
            const std::size_t offset = files_.size() * picture_bytes_;
            files_.push_back({file.data(), file.size()});
            jobs_.push_back({file, pixels_.get() + offset, stride_});
            on_host.push_back(blockwarp::gray_image(&expected_[offset], photos.width, photos.height,
                                                    static_cast<ptrdiff_t>(stride_)));
            on_host.back().format = BW_FORMAT_RGB;
            bw_image &image = on_gpu_.emplace_back(on_host.back());
            image.planes[0] = jobs_.back().rgb;
            image.memory = BW_MEMORY_CUDA;
        }
        decode(blockwarp::JpegDecoder("backend=cpu:orient=0"), on_host);
    }

    [[nodiscard]] double our_seconds(const std::string &options, int runs) const {
        const blockwarp::JpegDecoder decoder(options);
        clear();
        decode(decoder, on_gpu_);
        if (mean_error() != 0)
            throw std::runtime_error(options + " did not give libjpeg-turbo's pixels");
        return steady_seconds(runs, [&] { decode(decoder, on_gpu_); });
    }

    // Nothing if it cannot decode them.
    [[nodiscard]] std::optional<double> seconds_of(const NvjpegWay &way, int runs) const {
        clear();
        if (!way.decode(jobs_) || mean_error() > kPeersMeanError)
            return std::nullopt;
        return steady_seconds(runs, [&] {
            if (!way.decode(jobs_))
                throw std::runtime_error("nvJPEG failed on files that it had decoded before");
            wait_for_gpu();
        });
    }

private:
    // Checking leaves the GPU idle for long enough to slow its clocks.
    template <class Work>
    static double steady_seconds(int runs, const Work &work) {
        for (int run = 0; run < runs / 2; ++run)
            work();
        return median_seconds(runs, [&](int) { work(); });
    }

    void decode(const blockwarp::JpegDecoder &decoder, const std::vector<bw_image> &images) const {
        for (const bw_jpeg_result &result : decoder.decode(files_, images))
            if (result.status != BW_OK)
                throw std::runtime_error(result.message);
    }

    void clear() const {
        cuda::check(cudaMemset(pixels_.get(), 0x5A, expected_.size()), "clear the pictures");
        wait_for_gpu();
    }

    // Of the worst picture.
    [[nodiscard]] double mean_error() const {
        wait_for_gpu();
        std::vector<uint8_t> actual(picture_bytes_);
        int64_t worst = 0;
        for (const uint8_t *expected = expected_.data(); const NvjpegJob &job : jobs_) {
            cuda::check(cudaMemcpy(actual.data(), job.rgb, picture_bytes_, cudaMemcpyDefault),
                        "download a picture");
            worst = std::max(worst, std::transform_reduce(
                                        actual.begin(), actual.end(), expected, int64_t{0},
                                        std::plus(), [](int a, int b) { return std::abs(a - b); }));
            expected += picture_bytes_;
        }
        return static_cast<double>(worst) / static_cast<double>(picture_bytes_);
    }

    std::size_t stride_, picture_bytes_;
    std::vector<uint8_t> expected_;
    std::shared_ptr<uint8_t> pixels_;
    std::vector<bw_jpeg_file> files_;
    std::vector<bw_image> on_gpu_;
    std::vector<NvjpegJob> jobs_;
};

std::vector<NvjpegWay> nvjpeg_ways(int batch_size) {
    const auto list_ways = find_peer<decltype(bw_bench_nvjpeg)>("nvjpeg");
    if (!list_ways)
        throw Skip("it needs nvJPEG, when it is built and when it runs");
    std::vector<NvjpegWay> ways;
    list_ways(batch_size, ways);
    return ways;
}

struct Peer {
    std::string name;
    double seconds;
};

std::optional<Peer> fastest(std::span<const NvjpegWay> ways, const Workload &work, int runs) {
    std::optional<Peer> best;
    for (const NvjpegWay &way : ways) {
        // One run is enough to rule out a way that is far behind.
        if (const auto once = work.seconds_of(way, 1); !once || (best && *once > 2 * best->seconds))
            continue;
        if (const auto seconds = work.seconds_of(way, runs);
            seconds && (!best || *seconds < best->seconds))
            best = {"nvJPEG, " + way.name, *seconds};
    }
    return best;
}

// The mean over the photos, each against the way that is fastest for it.
Row one_at_a_time(const std::string &name, const Photos &photos, int runs, double floor) {
    const std::vector<NvjpegWay> ways = nvjpeg_ways(1);
    Row row{.name = name,
            .peer = 0,
            .unit = "ms",
            .better = Better::lower,
            .target = Target{Target::ratio, floor},
            .device = device_name("backend=cuda"),
            .input = photos.name};
    const double share = 1e3 / static_cast<double>(photos.files.size());
    for (std::size_t index = 0; index < photos.files.size(); ++index) {
        const Workload work(photos, index, 1);
        const std::optional<Peer> peer = fastest(ways, work, runs);
        if (!peer)
            throw std::runtime_error("nvJPEG has no way to decode a photo");
        row.ours += share * work.our_seconds(kOurOptions, runs);
        *row.peer += share * peer->seconds;
        row.against = index == 0 || row.against == peer->name ? peer->name : "nvJPEG's fastest";
    }
    return row;
}

} // namespace

void jpeg_nvjpeg_batch(const Context &context) {
    require_gpu();
    const std::vector<NvjpegWay> ways = nvjpeg_ways(kBatchSize);
    const Photos photos = clip_photos(context, kBatchSize);
    const Workload work(photos, 0, kBatchSize);
    const std::optional<Peer> peer = fastest(ways, work, 7);
    if (!peer)
        throw std::runtime_error("nvJPEG has no way to decode the batch");

    Row row{.name = "all threads",
            .ours = kBatchSize / work.our_seconds(kOurOptions, 21),
            .peer = kBatchSize / peer->seconds,
            .against = peer->name,
            .unit = "images/s",
            .target = Target{Target::ratio, 2},
            .device = device_name("backend=cuda"),
            .input = fmt::format("{} photos from {}", kBatchSize, photos.name)};
    context.report(row);
    row.name = "one thread";
    row.ours = kBatchSize / work.our_seconds(kOurOptions + ":threads=1", 21);
    row.target.reset();
    context.report(row);
}

void jpeg_nvjpeg_single(const Context &context) {
    require_gpu();
    context.report(one_at_a_time("1080p", clip_photos(context, 4), 21, 1.5));
    context.report(one_at_a_time("12 MP", phone_photos(), 7, 3));
}

// A wrong guess at where a code begins never heals in these. With tables of its own, the picture's
// data is all zeros, which give no hint either.
void jpeg_black(const Context &context) {
    require_gpu();
    constexpr int kSide = 6000;
    const std::vector<uint8_t> black(std::size_t{3} * kSide * kSide);
    for (const bool optimised : {false, true}) {
        const Photos photos{"black, 6000x6000",
                            kSide,
                            kSide,
                            {jpeg::encode(black, kSide, kSide, {.optimised = optimised})}};
        const Workload work(photos, 0, 1);
        Rgb canvas = canvas_for(photos);
        const auto libjpeg = [&](int) { decode_with_libjpeg(photos.files[0], canvas); };
        context.report({.name = optimised ? "optimised tables" : "standard tables",
                        .ours = 1e3 * work.our_seconds(kOurOptions + ":schedule=gpu", 5),
                        .peer = 1e3 * median_seconds(5, libjpeg),
                        .against = "libjpeg-turbo, to host memory",
                        .unit = "ms",
                        .better = Better::lower,
                        .target = Target{Target::ratio, 1},
                        .device = device_name("backend=cuda"),
                        .input = photos.name});
    }
}

} // namespace bw::bench
