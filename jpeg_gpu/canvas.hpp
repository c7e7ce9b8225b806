// The caller's image, addressed in the file's rows and columns whatever the EXIF orientation.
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
    // The file's rows that this canvas holds.
    [[nodiscard]] int first_row() const { return first_row_; }
    [[nodiscard]] int row_count() const;
    [[nodiscard]] int row_length() const;

    // In the whole file's coordinates, though only this canvas's rows may be touched.
    [[nodiscard]] Target target() const;
    // Whether each of the file's rows lies in memory as a run from left to right.
    [[nodiscard]] bool has_plain_rows() const { return orientation_ == 1 || orientation_ == 4; }

    // The part that holds rows [first, last), clipped. Both must fall between subsampled rows.
    [[nodiscard]] Canvas rows(int first, int last) const;
    // The same rows in the file's orientation. The result has no memory until packed_at().
    [[nodiscard]] Canvas unoriented() const;

    // A canvas like this one in packed_bytes() of other memory.
    [[nodiscard]] Canvas packed_at(void *data, bw_memory memory) const;
    [[nodiscard]] std::size_t packed_bytes() const;

    // Both copy every plane from a canvas of the same shape. The second copies now, on the CPU.
    void copy_from(const Canvas &from, Queue &queue) const;
    void copy_from(const Canvas &from) const;

private:
    Image image_;
    int orientation_;
    int first_row_ = 0;
};

} // namespace bw::jpeg
