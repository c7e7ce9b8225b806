#include "jpeg_gpu/tuner/test_set.hpp"

#include "jpeg_gpu/tuner/generate.hpp"

#include <blockwarp/jpeg.h>

#include <cmath>

namespace bw::jpeg {

PictureSpec spec_at(int index, double most_pixels) {
    constexpr double kLeastPixels = 64 * 64;
    // Multiples of irrational numbers fill a range evenly. The smallest and largest sizes come
    // early. Large pictures are fewer, since they take long and their times vary little.
    const auto spread = [&](double step) { return std::fmod(index * step, 1.0); };
    const double size = index == 3 ? 1 : std::pow(spread(0.7548776662), 1.3);
    const double density = std::sqrt(spread(0.5698402910));
    const double pixels = kLeastPixels * std::pow(most_pixels / kLeastPixels, size);
    const double aspect = 1 + 0.8 * spread(0.4142135624);

    PictureSpec spec{.width = static_cast<int>(std::sqrt(pixels * aspect)),
                     .height = static_cast<int>(std::sqrt(pixels / aspect)),
                     .detail = 0.02 * std::pow(40, density),
                     .encoding = {.quality = static_cast<int>(
                                      100 - 30 * (1 - density) * (0.6 + spread(0.7320508076)))}};
    if (index % 5 == 4)
        spec.encoding.sampling[0] = {index % 2 + 1, 1};
    return spec;
}

TestSet::TestSet(const PictureSpec &spec, const TestResources &resources) : resources_(resources) {
    const int count = static_cast<int>(std::clamp(1e6 / spec.pixels(), 1.0, 32.0));
    for (int seed = 0; seed < count; ++seed)
        files_.push_back(encode(generate_pixels(spec.width, spec.height, 3, spec.detail, 29 * seed),
                                spec.width, spec.height, spec.encoding));
    for (int file = 0; file < count; ++file)
        load_ = load_ + Load::of(next(BW_MEMORY_HOST)) * (1.0 / count);
}

Picture TestSet::next(bw_memory memory) {
    File file = parse(files_[turn_++ % files_.size()], INT64_MAX, &resources_.threads);
    const Image image({.width = file.frame.width,
                       .height = file.frame.height,
                       .format = BW_FORMAT_RGB,
                       .memory = memory,
                       .planes = {resources_.canvases[memory]},
                       .strides = {3 * file.frame.width}},
                      BW_JPEG_MAX_SIDE);
    const Canvas canvas(image, file.frame, 1);
    return {std::move(file), canvas};
}

} // namespace bw::jpeg
