#include "tests/harness/pictures.hpp"

#include <algorithm>

namespace bw::test {
namespace {

uint32_t hash(uint32_t seed, int x, int y) {
    uint32_t value = seed * 0x9e3779b9U + x * 0x85ebca6bU + y * 0xc2b2ae35U;
    for (int round = 0; round < 2; ++round)
        value = (value ^ value >> 15) * 0x2c1b3c6dU;
    return value >> 16;
}

// 0 to 65535, bilinear between random values 2^log2_step apart.
int blobs(uint32_t seed, int x, int y, int log2_step) {
    const int step = 1 << log2_step;
    const auto across = [&](int row) {
        const int fraction = x & (step - 1);
        return hash(seed, x >> log2_step, row) * (step - fraction) +
               hash(seed, (x >> log2_step) + 1, row) * fraction;
    };
    const int fraction = y & (step - 1);
    const int row = y >> log2_step;
    return static_cast<int>((across(row) * (step - fraction) + across(row + 1) * fraction) >>
                            2 * log2_step);
}

} // namespace

TestPicture::TestPicture(Shape shape, const Pattern &pattern)
    : view_{.size = sizeof(bw_image),
            .width = shape.width,
            .height = shape.height,
            .format = shape.format,
            .bit_depth = shape.depth,
            .bit_shift = shape.shift} {
    const std::ptrdiff_t sample_bytes = shape.depth > 8 ? 2 : 1;
    const bool is_packed = shape.format >= BW_FORMAT_RGB && shape.format <= BW_FORMAT_ABGR;
    for (int plane = 0; plane < (shape.format == BW_FORMAT_GRAY || is_packed ? 1 : 3); ++plane) {
        const int samples = is_packed ? 4 : plane > 0 ? 2 : 1;
        const std::ptrdiff_t stride = (shape.width * samples + 3) * sample_bytes;
        std::vector<uint16_t> &words = planes_.emplace_back(stride * shape.height / 2 + 2);
        std::ranges::generate(words, [i = 0]() mutable { return hash(1, ++i, 0); });
        auto *first = reinterpret_cast<uint8_t *>(words.data()) + sample_bytes;
        view_.planes[plane] = shape.upside_down ? first + stride * (shape.height - 1) : first;
        view_.strides[plane] = shape.upside_down ? -stride : stride;
    }
    const Image image(view_);
    for (int index = 0; index < image.component_count(); ++index) {
        const Component component = image.component(index);
        for (int y = 0; y < component.height; ++y)
            for (int x = 0; x < component.width; ++x)
                store_sample(component, x, y, pattern(x, y, index));
    }
}

int TestPicture::at(int x, int y) const {
    x = std::clamp(x, 0, view_.width - 1);
    y = std::clamp(y, 0, view_.height - 1);
    const auto *row = static_cast<const uint8_t *>(view_.planes[0]) + y * view_.strides[0];
    return view_.bit_depth > 8 ? reinterpret_cast<const uint16_t *>(row)[x] >> view_.bit_shift
                               : row[x];
}

TestPicture picture_of(const media::Picture &picture, int depth) {
    const media::Plane gray = picture.gray();
    return {{gray.size.width, gray.size.height, depth},
            [&](int x, int y, int) { return gray.at(x, y) << (depth - 8); }};
}

Pattern texture(uint32_t seed, int depth, int dx, int dy) {
    return [=](int x, int y, int component) {
        const uint32_t own = seed * 16 + component * 4;
        x += dx;
        y += dy;
        const int sum = 3 * blobs(own, x, y, 5) + 3 * blobs(own + 1, x, y, 3) +
                        blobs(own + 2, x, y, 1) + blobs(own + 3, x, y, 0);
        return sum / 8 >> (16 - depth);
    };
}

Pattern speckle(uint32_t seed, int depth, int levels) {
    return [=](int x, int y, int component) {
        const int64_t level = hash(seed * 4 + component, x, y) % levels;
        return static_cast<int>(level * ((1 << depth) - 1) / (levels - 1));
    };
}

Pattern flat(int value) {
    return [=](int, int, int) { return value; };
}

} // namespace bw::test
