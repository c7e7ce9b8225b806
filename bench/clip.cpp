// Reads or renders the benchmarks' frames.
#include "bench/clip.hpp"

#include "cli/video/reader.hpp"
#include "media/scenes.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace bw::bench {
namespace {

constexpr media::Size kSceneSize = {1920, 1080};
constexpr int kMaxSceneFrames = 4; // They are slow to render.

template <class Frame>
Frame tile(const bw_image &source, int width, int height) {
    const ptrdiff_t bytes = source.format == BW_FORMAT_RGB ? 3 : 1;
    Frame tiled{width, height, std::vector<uint8_t>(bytes * width * height)};
    for (ptrdiff_t y = 0; y < height; ++y) {
        const auto *row =
            static_cast<const uint8_t *>(source.planes[0]) + y % source.height * source.strides[0];
        for (int x = 0; x < width; x += source.width)
            std::copy_n(row, bytes * std::min(source.width, width - x),
                        &tiled.samples[bytes * (y * width + x)]);
    }
    return tiled;
}

template <class Frame>
ClipOf<Frame> load(const Context &context, int count, int width, int height) {
    constexpr bool kIsRgb = std::is_same_v<Frame, Rgb>;
    const std::filesystem::path path = clip_path(context);
    const std::string source = path.empty() ? "the sample scene" : path.filename().string();
    ClipOf<Frame> clip{fmt::format("{} at {}x{}", source, width, height), {}};
    if (path.empty()) {
        const media::Scene scene = media::landscape(kSceneSize);
        for (int index = 0; index < std::min(count, kMaxSceneFrames); ++index) {
            const media::Picture picture = scene.render(index);
            const Frame frame{kSceneSize.width, kSceneSize.height,
                              kIsRgb ? picture.rgb24() : picture.gray().samples};
            clip.frames.push_back(tile<Frame>(frame.image(), width, height));
        }
        return clip;
    }
    video::Reader reader(path.string(), {.pixel_format = kIsRgb ? "rgb24" : "gray"});
    for (video::Frame frame; std::ssize(clip.frames) < count && (frame = reader.read());)
        clip.frames.push_back(tile<Frame>(video::image_of(*frame), width, height));
    if (clip.frames.size() < 2)
        throw std::runtime_error(fmt::format("{}: a clip needs two frames or more", path.string()));
    return clip;
}

} // namespace

uint8_t Gray::at(int x, int y) const {
    return samples[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
}

bw_image Gray::image() const {
    return blockwarp::gray_image(samples.data(), width, height, width);
}

bw_image Rgb::image() const {
    bw_image image = blockwarp::gray_image(samples.data(), width, height, ptrdiff_t{3} * width);
    image.format = BW_FORMAT_RGB;
    return image;
}

std::filesystem::path clip_path(const Context &context) {
    return context.clip.empty() ? find_test_data("video/street_1080p.264") : context.clip;
}

Clip load_clip(const Context &context, int count, int width, int height) {
    return load<Gray>(context, count, width, height);
}

RgbClip load_rgb_clip(const Context &context, int count, int width, int height) {
    return load<Rgb>(context, count, width, height);
}

int back_and_forth(int position, size_t count) {
    const int last = static_cast<int>(count) - 1;
    return last - std::abs(position % (2 * last) - last);
}

} // namespace bw::bench
