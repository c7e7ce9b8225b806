// A checked view of a picture, and what its format means.
#pragma once

#include "base/component.h"

#include <blockwarp/image.h>

#include <cstddef>

namespace bw {

class Image {
public:
    // Throws, naming the field, unless `view` is a picture within the limits.
    explicit Image(const bw_image &view, int max_side = BW_MAX_PICTURE_SIDE);

    [[nodiscard]] const bw_image &view() const { return view_; }
    [[nodiscard]] int width() const { return view_.width; }
    [[nodiscard]] int height() const { return view_.height; }
    [[nodiscard]] int depth() const { return view_.bit_depth; }
    [[nodiscard]] bw_memory memory() const { return view_.memory; }
    [[nodiscard]] bool is_rgb() const;

    // Y; Y, U and V; or R, G and B. Alpha is not counted.
    [[nodiscard]] int component_count() const;
    [[nodiscard]] Component component(int index) const;

    // Alpha, or the padding in its place, is component kAlpha. It may have plane kAlpha to itself.
    static constexpr int kAlpha = 3;
    [[nodiscard]] bool has_packed_alpha() const;
    [[nodiscard]] bool has_alpha_plane() const;

    // The planes that hold the colours, and the first few of them that give brightness.
    [[nodiscard]] int plane_count() const;
    [[nodiscard]] int luma_plane_count() const { return is_rgb() ? plane_count() : 1; }
    [[nodiscard]] std::size_t row_bytes(int plane) const;
    [[nodiscard]] int rows(int plane) const;

    // Points the view at a copy of one plane.
    void move_plane(int plane, void *data, std::ptrdiff_t stride_bytes, bw_memory memory);

private:
    void check_plane(int plane) const;

    bw_image view_;
};

} // namespace bw
