#include "base/image.hpp"

#include "base/fail.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>

namespace bw {
namespace {

struct Place {
    int plane;
    int offset; // In samples, like `step`.
    int step;
};

struct Format {
    bool rgb;
    int log2_chroma_x, log2_chroma_y;
    int components;
    std::array<Place, 3> places;
    Place alpha{Image::kAlpha, 0, 1};
};

constexpr Format planar(int log2_x, int log2_y) {
    return {false, log2_x, log2_y, 3, {{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}}};
}

constexpr Format semi_planar(int log2_x, int log2_y, int u) {
    return {false, log2_x, log2_y, 3, {{{0, 0, 1}, {1, u, 2}, {1, 1 - u, 2}}}};
}

constexpr Format packed_rgb(int r, int g, int b, int step) {
    const int fourth = 0 + 1 + 2 + 3 - r - g - b;
    return {true, 0, 0, 3, {{{0, r, step}, {0, g, step}, {0, b, step}}}, {0, fourth, step}};
}

// Indexed by bw_format.
constexpr std::array kFormats{
    Format{false, 0, 0, 1, {{{0, 0, 1}}}},      // GRAY
    planar(1, 1),                               // YUV420
    planar(1, 0),                               // YUV422
    planar(0, 0),                               // YUV444
    planar(0, 1),                               // YUV440
    planar(2, 0),                               // YUV411
    planar(2, 2),                               // YUV410
    semi_planar(1, 1, 0),                       // NV12
    semi_planar(1, 1, 1),                       // NV21
    semi_planar(1, 0, 0),                       // NV16
    semi_planar(0, 0, 0),                       // NV24
    semi_planar(0, 0, 1),                       // NV42
    packed_rgb(0, 1, 2, 3),                     // RGB
    packed_rgb(2, 1, 0, 3),                     // BGR
    packed_rgb(0, 1, 2, 4),                     // RGBA
    packed_rgb(2, 1, 0, 4),                     // BGRA
    packed_rgb(1, 2, 3, 4),                     // ARGB
    packed_rgb(3, 2, 1, 4),                     // ABGR
    Format{true, 0, 0, 3, planar(0, 0).places}, // RGB_PLANAR
};
constexpr std::array kFormatNames{
    "GRAY", "YUV420", "YUV422", "YUV444", "YUV440", "YUV411", "YUV410", "NV12", "NV21",      "NV16",
    "NV24", "NV42",   "RGB",    "BGR",    "RGBA",   "BGRA",   "ARGB",   "ABGR", "RGB_PLANAR"};
static_assert(kFormats.size() == BW_FORMAT_RGB_PLANAR + 1 &&
              kFormatNames.size() == kFormats.size());

void check_range(const char *field, int value, int low, int high) {
    if (value < low || value > high)
        fail(BW_ERROR_ARGUMENT, "image {}={}: must be {} to {}", field, value, low, high);
}

} // namespace

Component field_of(Component component, int parity) {
    component.height = (component.height + 1 - parity) / 2;
    if (component.data && component.height > 0)
        component.data += parity * component.stride_bytes;
    component.stride_bytes *= 2;
    return component;
}

Image::Image(const bw_image &view, int max_side, bool takes_floats) : view_(view) {
    if (width() > max_side || height() > max_side)
        fail(BW_ERROR_LIMIT, "a picture of {0}x{1} is past the limit of {2}x{2}", width(), height(),
             max_side);
    if (view_.bit_depth == 0)
        view_.bit_depth = 8;
    check_range("width", width(), 1, max_side);
    check_range("height", height(), 1, max_side);
    check_range("format", view_.format, 0, kFormats.size() - 1);
    check_range("memory", view_.memory, BW_MEMORY_HOST, BW_MEMORY_CUDA);
    check_range("matrix", view_.matrix, BW_MATRIX_BT709, BW_MATRIX_BT2020);
    check_range("alpha", view_.alpha, BW_ALPHA_IGNORED, BW_ALPHA_PREMULTIPLIED);
    check_range("field_order", view_.field_order, BW_FIELD_ORDER_PROGRESSIVE,
                BW_FIELD_ORDER_BOTTOM_FIRST);
    check_range("chroma_siting", view_.chroma_siting, BW_CHROMA_LEFT, BW_CHROMA_BOTTOM);
    check_range("reserved", view_.reserved, 0, 0);
    if (!(takes_floats && has_floats()))
        check_range("bit_depth", depth(), 8, 16);
    check_range("bit_shift", view_.bit_shift, 0, sample_bytes() == 2 ? 16 - depth() : 0);
    for (const int plane : planes(Planes::all))
        check_plane(plane);
}

void Image::check_plane(int plane) const {
    const auto address = reinterpret_cast<std::uintptr_t>(view_.planes[plane]);
    const std::ptrdiff_t stride = view_.strides[plane];
    if (address == 0)
        fail(BW_ERROR_ARGUMENT, "image planes[{}] is NULL, and its format has {} planes", plane,
             plane_count());
    if (rows(plane) > 1 && static_cast<std::size_t>(std::abs(stride)) < row_bytes(plane))
        fail(BW_ERROR_ARGUMENT, "image strides[{}]={}: a row takes {} bytes", plane, stride,
             row_bytes(plane));
    if (address % sample_bytes() != 0 || stride % sample_bytes() != 0)
        fail(BW_ERROR_ARGUMENT, "image planes[{}]: {}-bit samples must be aligned", plane,
             8 * sample_bytes());
}

bool Image::has_packed_alpha() const {
    return kFormats[view_.format].alpha.step == 4;
}

bool Image::has_alpha_plane() const {
    return kFormats[view_.format].alpha.plane == kAlpha && view_.planes[kAlpha] != nullptr;
}

bool Image::is_rgb() const {
    return kFormats[view_.format].rgb;
}

int Image::component_count() const {
    return kFormats[view_.format].components;
}

Component Image::component(int index) const {
    const Format &format = kFormats[view_.format];
    const Place place = index == kAlpha ? format.alpha : format.places[index];
    const bool chroma = index == 1 || index == 2;
    const int log2_x = chroma ? format.log2_chroma_x : 0;
    const int log2_y = chroma ? format.log2_chroma_y : 0;
    const int offset_bytes = place.offset * sample_bytes();
    return {.data = static_cast<uint8_t *>(view_.planes[place.plane]) + offset_bytes,
            .stride_bytes = view_.strides[place.plane],
            .step_bytes = place.step * sample_bytes(),
            .width = divide_up(width(), 1 << log2_x),
            .height = divide_up(height(), 1 << log2_y),
            .log2_step_x = log2_x,
            .log2_step_y = log2_y,
            .depth = depth(),
            .shift = view_.bit_shift};
}

int Image::plane_count() const {
    return kFormats[view_.format].places[component_count() - 1].plane + 1;
}

std::span<const int> Image::planes(Planes which) const {
    static constexpr int kColoursThenAlpha[][4] = {{0, kAlpha}, {0, 1, kAlpha}, {0, 1, 2, kAlpha}};
    const int colours = which == Planes::luma && !is_rgb() ? 1 : plane_count();
    const bool with_alpha = which == Planes::all && has_alpha_plane();
    return std::span(kColoursThenAlpha[colours - 1]).first(colours + (with_alpha ? 1 : 0));
}

bool Image::has_layout_of(const Image &other) const {
    return width() == other.width() && height() == other.height() &&
           view_.format == other.view_.format && has_alpha_plane() == other.has_alpha_plane() &&
           depth() == other.depth() && view_.bit_shift == other.view_.bit_shift;
}

std::string Image::describe() const {
    return fmt::format("{}x{} {}{}, bit_depth {}, bit_shift {}", width(), height(),
                       kFormatNames[view_.format], has_alpha_plane() ? " with alpha" : "", depth(),
                       view_.bit_shift);
}

// In every format, plane n holds component n.
std::size_t Image::row_bytes(int plane) const {
    const Component first = component(plane);
    return static_cast<std::size_t>(first.width) * first.step_bytes;
}

int Image::rows(int plane) const {
    return component(plane).height;
}

void Image::move_plane(int plane, void *data, std::ptrdiff_t stride_bytes, bw_memory memory) {
    view_.planes[plane] = data;
    view_.strides[plane] = stride_bytes;
    view_.memory = memory;
}

} // namespace bw
