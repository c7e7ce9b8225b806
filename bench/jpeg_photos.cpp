#include "bench/jpeg_photos.hpp"

#include "base/parallel.hpp"
#include "bench/clip.hpp"
#include "jpeg_gpu/encoder.hpp"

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

} // namespace bw::bench
