#include "runtime/filter/frame.hpp"

#include "base/fail.hpp"

namespace bw {

const Image &Frame::read(Batch &batch) const {
    if (!pixels)
        fail(BW_ERROR_INTERNAL, "a filter read frame {}, whose picture it had given up", number);
    batch.keep(pixels);
    batch.follow(pixels->upload);
    return pixels->image;
}

} // namespace bw
