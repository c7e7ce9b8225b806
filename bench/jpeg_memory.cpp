// The JPEG decoder's memory: under the caller's cap, and flat however many pictures pass.
#include "bench/clip.hpp"
#include "bench/cuda.hpp"
#include "bench/jpeg_photos.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <random>

namespace bw::bench {
namespace {

// Draws batches from a heap of files. Each place in a batch has room for the largest picture.
class Batches {
public:
    Batches(std::vector<Photos> heap, int size) : heap_(std::move(heap)) {
        const Photos &largest = heap_.back();
        const std::size_t bytes = std::size_t{3} * largest.width * largest.height;
        canvases_.assign(size, {largest.width, largest.height, std::vector<uint8_t>(bytes)});
    }

    // Each call draws the same batches.
    void decode(const blockwarp::JpegDecoder &decoder, int pictures) const {
        std::minstd_rand random;
        for (; pictures > 0; pictures -= std::ssize(canvases_)) {
            std::vector<bw_jpeg_file> files;
            std::vector<bw_image> images;
            for (const Rgb &canvas : canvases_) {
                const Photos &photos = heap_[random() % heap_.size()];
                const std::vector<uint8_t> &file = photos.files[random() % photos.files.size()];
                files.push_back({file.data(), file.size()});
                images.push_back(canvas.image());
                images.back().width = photos.width;
                images.back().height = photos.height;
            }
            for (const bw_jpeg_result &result : decoder.decode(files, images))
                if (result.status != BW_OK || result.schedule != BW_JPEG_SCHEDULE_GPU)
                    throw std::runtime_error(fmt::format("not on the GPU: {}", result.message));
        }
    }

private:
    std::vector<Photos> heap_;
    std::vector<Rgb> canvases_;
};

double megabytes_in_use() {
    const Usage usage = memory_usage();
    return usage.device_mb + usage.host_mb;
}

} // namespace

void jpeg_memory(const Context &context) {
    require_gpu();
    const RgbClip clip = load_rgb_clip(context, 4);
    std::vector<Photos> mixed;
    for (int side = 40; side <= 400; side += 15)
        mixed.push_back(cut_photos(clip, side, side * 3 / 4, 4));
    const Batches small(std::move(mixed), 100);
    const Batches large({cut_photos(clip, 1920, 1080, 4)}, 128);
    // The driver loads the kernels, and the threads start, once for the process.
    const std::string options = "backend=cuda:schedule=gpu";
    small.decode(blockwarp::JpegDecoder(options), 1000);

    Row row{.unit = "MB", .better = Better::lower, .device = device_name("backend=cuda")};
    {
        const double before = megabytes_in_use();
        const blockwarp::JpegDecoder decoder(options);
        small.decode(decoder, 10'000);
        row.peer = megabytes_in_use() - before;
        // No later batch is larger than those, so whatever is added now has been lost.
        for (int round = 1; round < 10; ++round)
            small.decode(decoder, 10'000);
        row.name = "host and device, 100,000 images";
        row.ours = megabytes_in_use() - before;
        row.against = "after 10,000";
        row.target = Target{Target::shortfall, 8};
        row.input = "100 batches, ten times over, of 100 photos from 40x30 to 400x300";
        context.report(row);
    }
    const auto taken = [&](const std::string &cap) {
        const double before = megabytes_in_use();
        const blockwarp::JpegDecoder decoder(options + cap);
        large.decode(decoder, 256);
        return megabytes_in_use() - before;
    };
    row.name = "host and device, max_memory=100";
    row.ours = taken(":max_memory=100");
    row.peer = taken("");
    row.against = "the default cap";
    row.target = Target{Target::ours, 100};
    row.input = "batches of 128 photos of 1920x1080";
    context.report(row);
}

} // namespace bw::bench
