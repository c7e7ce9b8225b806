#include "bench/jpeg_photos.hpp"

#include "base/parallel.hpp"
#include "jpeg_gpu/libjpeg_session.hpp"
#include "jpeg_gpu/tuner/encode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>

namespace bw::bench {
namespace {

std::vector<uint8_t> mirrored(const Rgb &frame, bool across, bool down) {
    std::vector<uint8_t> samples(frame.samples.size());
    for (int y = 0; y < frame.height; ++y)
        for (int x = 0; x < frame.width; ++x) {
            const int from = (down ? frame.height - 1 - y : y) * frame.width +
                             (across ? frame.width - 1 - x : x);
            std::copy_n(&frame.samples[3 * from], 3, &samples[3 * (y * frame.width + x)]);
        }
    return samples;
}

} // namespace

Photos clip_photos(const Context &context, int count) {
    const RgbClip clip = load_rgb_clip(context, std::max(count, 2));
    const auto frames = static_cast<int>(clip.frames.size());
    Photos photos{clip.name + ", quality 90, 4:2:0", clip.frames[0].width, clip.frames[0].height};
    photos.files.resize(count);
    ThreadPool(0).for_ranges(count, [&](int first, int last) {
        for (int index = first; index < last; ++index) {
            const int round = index / frames;
            photos.files[index] =
                jpeg::encode(mirrored(clip.frames[index % frames], round & 1, round & 2),
                             photos.width, photos.height, {.quality = 90});
        }
    });
    return photos;
}

Photos cut_photos(const RgbClip &clip, int width, int height, int count) {
    Photos photos{fmt::format("{} cut to {}x{}, quality 90, 4:2:0", clip.name, width, height),
                  width, height};
    const int frame_width = clip.frames[0].width;
    const int frame_height = clip.frames[0].height;
    std::vector<uint8_t> samples(std::size_t{3} * width * height);
    for (int index = 0; index < count; ++index) {
        uint8_t *to = samples.data();
        for (int y = index * 397; y < index * 397 + height; ++y)
            for (int x = index * 701; x < index * 701 + width; ++x) {
                const Rgb &frame =
                    clip.frames[(x / frame_width + 5 * (y / frame_height)) % clip.frames.size()];
                to = std::copy_n(
                    &frame.samples[3 * (y % frame_height * frame_width + x % frame_width)], 3, to);
            }
        photos.files.push_back(jpeg::encode(samples, width, height, {.quality = 90}));
    }
    return photos;
}

Photos phone_photos() {
    Photos photos{"4 phone photos of 4000x3000", 4000, 3000};
    for (const std::filesystem::path name :
         {"pic1/IMG_20200827_231612.jpg", "pic2/IMG_20191224_234846.jpg",
          "pic2/IMG_20200124_231153.jpg", "pic2/IMG_20200608_111614.jpg"}) {
        const auto copy = find_test_data(("photos" / name.filename()).string());
        std::ifstream file(copy.empty() ? "/usr/share/forensics-samples/original-files" / name
                                        : copy,
                           std::ios::binary);
        if (!file)
            throw Skip(fmt::format("it needs {} from Debian's forensics-samples-files, installed "
                                   "or in BLOCKWARP_TEST_DATA/photos",
                                   name.filename().string()));
        photos.files.emplace_back(std::istreambuf_iterator<char>(file),
                                  std::istreambuf_iterator<char>());
    }
    return photos;
}

Rgb canvas_for(const Photos &photos) {
    return {photos.width, photos.height,
            std::vector<uint8_t>(std::size_t{3} * photos.width * photos.height)};
}

void decode_with_libjpeg(const std::vector<uint8_t> &file, Rgb &canvas, int reduction) {
    jpeg::libjpeg::Decompressor jpeg(file.data(), file.size(), SIZE_MAX); // Its fastest.
    jpeg->scale_denom = reduction;
    jpeg.run([&] {
        jpeg_start_decompress(&*jpeg);
        while (jpeg->output_scanline < jpeg->output_height) {
            uint8_t *row = &canvas.samples[std::size_t{3} * canvas.width * jpeg->output_scanline];
            jpeg_read_scanlines(&*jpeg, &row, 1);
        }
        jpeg_finish_decompress(&*jpeg);
    });
}

} // namespace bw::bench
