// Where each format keeps its components.
#include "base/image.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

namespace bw {
namespace {

// The three components of pixel (4, 2) in an 8x4 picture. Byte n of plane p holds 100 * p + n,
// and rows are 32 bytes in plane 0 and 16 in the others.
std::array<int, 3> components_at_4_2(bw_format format) {
    std::array<uint8_t, 272> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);
    const Image image({.width = 8,
                       .height = 4,
                       .format = format,
                       .planes = {bytes.data(), &bytes[100], &bytes[200]},
                       .strides = {32, 16, 16}});
    std::array<int, 3> values{};
    for (int i = 0; i < image.component_count(); ++i) {
        const Component component = image.component(i);
        values[i] = load_sample(component, 4 >> component.log2_step_x, 2 >> component.log2_step_y);
    }
    return values;
}

TEST(Image, FindsTheComponentsOfEveryFormat) {
    const std::pair<bw_format, std::array<int, 3>> expected[] = {
        {BW_FORMAT_GRAY, {68, 0, 0}},          {BW_FORMAT_YUV420, {68, 118, 218}},
        {BW_FORMAT_YUV422, {68, 134, 234}},    {BW_FORMAT_YUV444, {68, 136, 236}},
        {BW_FORMAT_YUV440, {68, 120, 220}},    {BW_FORMAT_YUV411, {68, 133, 233}},
        {BW_FORMAT_YUV410, {68, 101, 201}},    {BW_FORMAT_NV12, {68, 120, 121}},
        {BW_FORMAT_NV21, {68, 121, 120}},      {BW_FORMAT_NV16, {68, 136, 137}},
        {BW_FORMAT_NV24, {68, 140, 141}},      {BW_FORMAT_NV42, {68, 141, 140}},
        {BW_FORMAT_RGB, {76, 77, 78}},         {BW_FORMAT_BGR, {78, 77, 76}},
        {BW_FORMAT_RGBA, {80, 81, 82}},        {BW_FORMAT_BGRA, {82, 81, 80}},
        {BW_FORMAT_ARGB, {81, 82, 83}},        {BW_FORMAT_ABGR, {83, 82, 81}},
        {BW_FORMAT_RGB_PLANAR, {68, 136, 236}}};
    for (const auto &[format, values] : expected)
        EXPECT_EQ(components_at_4_2(format), values) << "format " << format;
}

TEST(Image, FindsAlphaInAPixelOrInItsOwnPlane) {
    std::array<uint8_t, 4> bytes{10, 11, 12, 13};
    const auto image_of = [&](bw_format format, void *alpha_plane) {
        return Image({.width = 1,
                      .height = 1,
                      .format = format,
                      .planes = {bytes.data(), &bytes[1], &bytes[2], alpha_plane}});
    };
    const auto alpha_of = [](const Image &image) {
        const bool present = image.has_packed_alpha() || image.has_alpha_plane();
        return present ? load_sample(image.component(Image::kAlpha), 0, 0) : -1;
    };
    EXPECT_EQ(alpha_of(image_of(BW_FORMAT_BGRA, nullptr)), 13);
    EXPECT_EQ(alpha_of(image_of(BW_FORMAT_ARGB, nullptr)), 10);
    EXPECT_EQ(alpha_of(image_of(BW_FORMAT_YUV420, &bytes[3])), 13);
    EXPECT_EQ(alpha_of(image_of(BW_FORMAT_YUV420, nullptr)), -1);
    EXPECT_EQ(alpha_of(image_of(BW_FORMAT_RGB, &bytes[3])), -1);
}

TEST(Image, StrayHighBitsSaturateASample) {
    uint16_t word = 0x8001;
    const Image image({.width = 1, .height = 1, .bit_depth = 10, .planes = {&word}});
    EXPECT_EQ(load_sample(image.component(0), 0, 0), 1023);
}

} // namespace
} // namespace bw
