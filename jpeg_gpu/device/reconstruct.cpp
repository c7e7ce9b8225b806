#include "jpeg_gpu/device/reconstruct.hpp"

#include "jpeg_gpu/device/from_coefficients.hpp"

namespace bw::jpeg::device {

void reconstruct(Batch &batch, const Frame &frame, const int16_t *coefficients,
                 const Target &target, int first_row, int last_row) {
    if (first_row >= last_row)
        return;
    for (const View &view : views_of(frame, target, first_row, last_row))
        run(batch, ReconstructPass{{tile_count(view), 1}, view, coefficients});
}

} // namespace bw::jpeg::device
