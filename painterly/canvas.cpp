#include "painterly/canvas.hpp"

#include <algorithm>

namespace bw::paint {
namespace {

// The bits that all samples of a row have. The step is a constant, so that the loop vectorises.
template <class Sample, int kStep>
int common_bits(const uint8_t *row, int width) {
    const auto *samples = reinterpret_cast<const Sample *>(row);
    auto bits = static_cast<Sample>(-1);
    for (std::ptrdiff_t x = 0; x < width; ++x)
        bits &= samples[x * kStep];
    return bits;
}

Canvas field_of(Canvas canvas, int parity) {
    for (Component &colour : canvas.colours)
        colour = bw::field_of(colour, parity);
    canvas.alpha = bw::field_of(canvas.alpha, parity);
    canvas.opacity.alpha = bw::field_of(canvas.opacity.alpha, parity);
    if (canvas.colours[1].height == 0) // The frame's only row of chroma is the other field's.
        canvas.colour_count = 1;
    canvas.is_field = 1;
    return canvas;
}

} // namespace

Canvas canvas_of(const Image &image) {
    Canvas canvas{.colour_count = image.component_count(), .is_rgb = image.is_rgb()};
    for (int i = 0; i < canvas.colour_count; ++i)
        canvas.colours[i] = image.component(i);
    if (image.has_packed_alpha()) {
        canvas.alpha = image.component(Image::kAlpha);
        canvas.alpha.depth = round_up(image.depth(), 8); // It may be padding: copy every bit.
        canvas.alpha.shift = 0;
    }
    return canvas;
}

Opacity opacity_of(const Image &image) {
    const bw_image &view = image.view();
    if (view.alpha == BW_ALPHA_IGNORED || !(image.has_packed_alpha() || image.has_alpha_plane()))
        return {};
    const int first = image.is_rgb() || view.full_range ? 0 : 16 << (image.depth() - 8);
    const int others = image.is_rgb() ? 0 : 1 << (image.depth() - 1);
    return {.alpha = image.component(Image::kAlpha),
            .is_premultiplied = view.alpha == BW_ALPHA_PREMULTIPLIED,
            .black = {first, others, others}};
}

bool is_opaque(const Image &image) {
    const Component alpha = image.component(Image::kAlpha);
    const bool packed = image.has_packed_alpha();
    const auto bits_of_row = alpha.depth > 8
                                 ? (packed ? common_bits<uint16_t, 4> : common_bits<uint16_t, 1>)
                                 : (packed ? common_bits<uint8_t, 4> : common_bits<uint8_t, 1>);
    const int opaque = ((1 << alpha.depth) - 1) << alpha.shift;
    for (int y = 0; y < alpha.height; ++y)
        if ((bits_of_row(component_at(alpha, 0, y), alpha.width) & opaque) != opaque)
            return false;
    return true;
}

std::vector<Canvas> fields_of(const Canvas &frame, bw_field_order order) {
    if (order == BW_FIELD_ORDER_PROGRESSIVE)
        return {frame};
    std::vector<Canvas> fields;
    for (int parity = 0; parity < std::min(frame.colours[0].height, 2); ++parity)
        fields.push_back(field_of(frame, parity));
    return fields;
}

} // namespace bw::paint
