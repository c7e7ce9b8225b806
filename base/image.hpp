// A checked view of a picture, and what its format means.
#pragma once

#include "base/component.h"

#include <blockwarp/image.h>

#include <cstddef>
#include <span>
#include <string>

namespace bw {

// luma: the planes that give brightness. colours: all but a plane of alpha. all: that plane too.
enum class Planes { luma, colours, all };

// The rows of one parity. In every plane, subsampled or not, rows belong to the two fields in turn.
Component field_of(Component component, int parity);

class Image {
public:
    // Throws, naming the field, unless `view` is a picture within the limits.
    explicit Image(const bw_image &view, int max_side = BW_MAX_PICTURE_SIDE,
                   bool takes_floats = false);

    [[nodiscard]] const bw_image &view() const { return view_; }
    [[nodiscard]] int width() const { return view_.width; }
    [[nodiscard]] int height() const { return view_.height; }
    [[nodiscard]] int depth() const { return view_.bit_depth; }
    [[nodiscard]] bw_memory memory() const { return view_.memory; }
    [[nodiscard]] bool is_rgb() const;
    [[nodiscard]] bool has_floats() const { return depth() == BW_DEPTH_FLOAT; }
    [[nodiscard]] int sample_bytes() const { return has_floats() ? 4 : depth() > 8 ? 2 : 1; }

    // Y; Y, U and V; or R, G and B. Alpha is not counted.
    [[nodiscard]] int component_count() const;
    [[nodiscard]] Component component(int index) const;

    // Alpha, or the padding in its place, is component kAlpha. It may have plane kAlpha to itself.
    static constexpr int kAlpha = 3;
    [[nodiscard]] bool has_packed_alpha() const;
    [[nodiscard]] bool has_alpha_plane() const;

    // How many planes hold the colours.
    [[nodiscard]] int plane_count() const;
    // Indices into the view's `planes`.
    [[nodiscard]] std::span<const int> planes(Planes which) const;
    [[nodiscard]] std::size_t row_bytes(int plane) const;
    [[nodiscard]] int rows(int plane) const;

    // Whether both have the same size, format, depth and planes.
    [[nodiscard]] bool has_layout_of(const Image &other) const;
    // Those properties, for a message.
    [[nodiscard]] std::string describe() const;

    // Points the view at a copy of one plane.
    void move_plane(int plane, void *data, std::ptrdiff_t stride_bytes, bw_memory memory);

private:
    void check_plane(int plane) const;

    bw_image view_;
};

} // namespace bw
