// An image seen from the file's side: which of its pixels each of the file's rows becomes.
#pragma once

#include "base/image.hpp"
#include "jpeg_gpu/frame.h"
#include "jpeg_gpu/target.h"
#include "runtime/device.hpp"

#include <optional>

namespace bw::jpeg {

// Whether an EXIF orientation turns the file's rows into columns.
constexpr bool transposes(int orientation) {
    return orientation > 4;
}

// Gray or planar YUV, if one of them holds the frame's components just as they are.
std::optional<bw_format> native_format(const Frame &frame);

class Canvas {
public:
    // Throws unless `frame`, turned as `orientation` says, can be decoded into `image`.
    Canvas(const Image &image, const Frame &frame, int orientation);

    [[nodiscard]] const Image &image() const { return image_; }
    [[nodiscard]] Output output() const;
    // The file's rows that it holds.
    [[nodiscard]] int first_row() const { return first_row_; }
    [[nodiscard]] int row_count() const;
    [[nodiscard]] int row_length() const;

    // In the coordinates of the whole file, though only the rows that it holds may be touched.
    [[nodiscard]] Target target() const;
    // Whether each of the file's rows lies in memory as a run from left to right.
    [[nodiscard]] bool has_plain_rows() const { return orientation_ == 1 || orientation_ == 4; }

    // The part that holds rows `first` to `last`, clipped. Subsampled rows must not be cut.
    [[nodiscard]] Canvas rows(int first, int last) const;
    // The same rows as they are in the file, not turned. It has no memory until packed_at().
    [[nodiscard]] Canvas unturned() const;

    // A canvas like this one in packed_bytes() of other memory.
    [[nodiscard]] Canvas packed_at(void *data, bw_memory memory) const;
    [[nodiscard]] std::size_t packed_bytes() const;

    // Both copy every plane of a canvas of the same shape; the second at once, in host memory.
    void copy_from(const Canvas &from, Queue &queue) const;
    void copy_from(const Canvas &from) const;

private:
    Image image_;
    int orientation_;
    int first_row_ = 0;
};

} // namespace bw::jpeg
