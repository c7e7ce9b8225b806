// A file together with the place for its pixels.
#pragma once

#include "jpeg_gpu/canvas.hpp"
#include "jpeg_gpu/file.hpp"

namespace bw::jpeg {

struct Picture {
    File file;
    Canvas canvas;
    const Event *writable = nullptr; // Wait for it before writing a canvas in CUDA memory.

    [[nodiscard]] bw_memory memory() const { return canvas.image().memory(); }
    // The part of the canvas that holds MCU rows [first, last).
    [[nodiscard]] Canvas mcu_rows(int first, int last) const {
        return canvas.rows(first * mcu_height(&file.frame), last * mcu_height(&file.frame));
    }
};

} // namespace bw::jpeg
