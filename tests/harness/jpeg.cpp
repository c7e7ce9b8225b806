#include "tests/harness/jpeg.hpp"

#include "api/devices.hpp"
#include "jpeg_gpu/libjpeg_session.hpp"
#include "jpeg_gpu/tuner/generate.hpp"

#include <algorithm>

namespace bw::test {
namespace {

constexpr uint8_t kGuard = 0xA5;

// Packed pixels straight from libjpeg-turbo. Without smooth upsampling, chroma is only repeated.
std::vector<uint8_t> read_pixels(const JpegFile &file, J_COLOR_SPACE colours) {
    jpeg::libjpeg::Decompressor jpeg(file.bytes.data(), file.bytes.size());
    jpeg->out_color_space = colours;
    jpeg->do_fancy_upsampling = colours != JCS_YCbCr;
    jpeg.run([&] { jpeg_start_decompress(&*jpeg); });
    const std::size_t stride = std::size_t{jpeg->output_width} * jpeg->output_components;
    std::vector<uint8_t> pixels(stride * jpeg->output_height);
    for (uint8_t *row = pixels.data(); jpeg->output_scanline < jpeg->output_height; row += stride)
        jpeg.run([&] { jpeg_read_scanlines(&*jpeg, &row, 1); });
    return pixels;
}

// As djpeg writes CMYK to PPM, and as libjpeg turns RGB to gray.
std::vector<uint8_t> convert_cmyk(const std::vector<uint8_t> &cmyk, bool gray) {
    std::vector<uint8_t> pixels;
    for (std::size_t at = 0; at < cmyk.size(); at += 4) {
        const auto ink = [&](int i) { return std::lround(cmyk[at + i] * cmyk[at + 3] / 255.0); };
        if (gray)
            pixels.push_back((19595 * ink(0) + 38470 * ink(1) + 7471 * ink(2) + 32768) >> 16);
        else
            for (int i = 0; i < 3; ++i)
                pixels.push_back(ink(i));
    }
    return pixels;
}

void draw_expected(const JpegFile &file, const bw_jpeg_info &info, const Image &image) {
    const int count = image.component_count();
    const std::vector<uint8_t> pixels =
        info.components == 4 ? convert_cmyk(read_pixels(file, JCS_CMYK), count == 1)
        : count == 1         ? read_pixels(file, JCS_GRAYSCALE)
                             : read_pixels(file, image.is_rgb() ? JCS_RGB : JCS_YCbCr);
    // For each EXIF orientation, where in the file an upright pixel is.
    const auto source = [&](int64_t x, int64_t y) {
        const int64_t w = info.width, h = info.height, left = w - 1 - x, below = h - 1 - y;
        return std::array{
            y * w + x, y * w + left, below * w + left, below * w + x,
            x * h + y, left * h + y, left * h + below, x * h + below}[info.orientation - 1];
    };
    for (int index = 0; index < count + image.has_packed_alpha(); ++index) {
        const Component own = image.component(index);
        for (int y = 0; y < own.height; ++y)
            for (int x = 0; x < own.width; ++x)
                *component_at(own, x, y) =
                    index == Image::kAlpha
                        ? 255
                        : pixels[source(x << own.log2_step_x, y << own.log2_step_y) * count +
                                 index];
    }
}

} // namespace

JpegFile::JpegFile(int width, int height, const jpeg::Encoding &encoding, uint32_t seed)
    : bytes(jpeg::encode(
          jpeg::generate_pixels(width, height, encoding.pixel_bytes(), 0.05 + seed % 4 * 0.6, seed),
          width, height, encoding)) {}

JpegFile JpegFile::random(Dice &dice, int most_side) {
    using namespace jpeg;
    using Factors = std::array<int, 2>;
    Encoding encoding{.colour = dice.pick({kYcbcr, kYcbcr, kYcbcr, kGray, kRgb, kCmyk, kYcck}),
                      .quality = dice.pick({5, 50, 90, 100}),
                      .restart_interval = dice.pick({0, 0, 1, 7}),
                      .optimised = dice.roll(0, 2) == 0,
                      .progressive = dice.roll(0, 5) == 0,
                      .arithmetic = dice.roll(0, 9) == 0,
                      .scan_per_component = dice.roll(0, 5) == 0};
    encoding.sampling[0] =
        dice.pick<Factors>({{1, 1}, {2, 1}, {1, 2}, {2, 2}, {2, 2}, {4, 1}, {1, 3}, {3, 2}});
    if (encoding.sampling[0] == Factors{2, 2} && dice.roll(0, 3) == 0)
        encoding.sampling[1] = dice.pick<Factors>({{2, 1}, {1, 2}, {2, 2}});
    if (dice.roll(0, 9) == 0)
        std::swap(encoding.sampling[0], encoding.sampling[2]);
    const auto side = [&] { return dice.roll(1, dice.pick({6, most_side, most_side})); };
    const int width = side();
    const int height = side();
    return {width, height, encoding, static_cast<uint32_t>(dice.roll(0, 999))};
}

std::size_t JpegFile::find(uint8_t marker) const {
    return std::ranges::search(bytes, std::array<uint8_t, 2>{0xFF, marker}).begin() - bytes.begin();
}

void JpegFile::set_orientation(int orientation) {
    const auto value = static_cast<uint8_t>(orientation);
    bytes.insert(bytes.begin() + 2,
                 {0xFF, 0xE1, 0, 30, 'E',  'x',  'i', 'f', 0, 0, 'M', 'M', 0, 42,    0, 0,
                  0,    8,    0, 1,  0x01, 0x12, 0,   3,   0, 0, 0,   1,   0, value, 0, 0});
}

Sheet::Sheet(const JpegFile &file, bw_format format, bool upside_down, bw_memory memory,
             const bw_device *device) {
    bw_jpeg_info info{.size = sizeof info};
    blockwarp::check(bw_jpeg_probe(nullptr, file, &info));
    view_ = {.size = sizeof view_, .width = info.width, .height = info.height, .format = format};
    const bool packed = format >= BW_FORMAT_RGB && format <= BW_FORMAT_ABGR;
    const int planes = packed || format == BW_FORMAT_GRAY ? 1 : 3;
    const std::ptrdiff_t stride = (packed ? 4 : 2) * info.width + 5;
    const auto lay_out = [&](uint8_t *bytes) {
        for (int plane = 0; plane < planes; ++plane) {
            const int top = 1 + plane * info.height + (upside_down ? info.height - 1 : 0);
            view_.planes[plane] = bytes + top * stride;
            view_.strides[plane] = upside_down ? -stride : stride;
        }
    };
    expected_ = ordinary_ = std::vector(stride * (planes * info.height + 2), kGuard);
    lay_out(expected_.data());
    draw_expected(file, info, Image(view_, BW_JPEG_MAX_SIDE));

    view_.memory = memory;
    if (memory == BW_MEMORY_HOST) {
        lay_out(ordinary_.data());
        return;
    }
    buffer_ = device->pool->acquire(memory == BW_MEMORY_CUDA ? Memory::device : Memory::pinned,
                                    expected_.size());
    lay_out(buffer_.data<uint8_t>());
    queue_ = device->pool->device().make_queue();
    queue_->copy_bytes(buffer_.data(), ordinary_.data(), ordinary_.size());
    queue_->finish();
}

testing::AssertionResult Sheet::is_right() const {
    std::vector<uint8_t> found = ordinary_;
    if (queue_) {
        queue_->copy_bytes(found.data(), buffer_.data(), found.size());
        queue_->finish();
    }
    const auto [ours, theirs] = std::ranges::mismatch(found, expected_);
    if (ours == found.end())
        return testing::AssertionSuccess();
    const auto [row, byte] = std::div(ours - found.begin(), std::abs(view_.strides[0]));
    return testing::AssertionFailure()
           << view_.width << "x" << view_.height << " in format " << view_.format << ": byte "
           << byte << " of row " << row - 1 << " is " << +*ours << ", not " << +*theirs;
}

Listener::Listener() : host{.size = sizeof host, .log_opaque = this} {
    host.log = [](void *opaque, bw_log_level level, const char *message) {
        auto &self = *static_cast<Listener *>(opaque);
        if (level <= BW_LOG_INFO)
            (level == BW_LOG_INFO ? self.infos : self.warnings) += message + std::string("\n");
    };
}

} // namespace bw::test
