// The decoder's uses of libjpeg-turbo.
#pragma once

#include "jpeg_gpu/canvas.hpp"
#include "jpeg_gpu/entropy.hpp"

#include <string>

namespace bw::jpeg::libjpeg {

// Decodes any file onto a canvas in host memory. Returns libjpeg-turbo's first warning or error, if
// any. Throws BW_ERROR_DATA if an error leaves no picture.
std::string decode(const File &file, const Canvas &canvas);

// For any kind of entropy coding. Decodes every scan on its first call, and holds all the
// coefficients. The file must outlive the decoder.
std::unique_ptr<EntropyDecoder> decode_entropy(const File &file);

// The standard's typical tables (T.81, annex K): slot 0 is for luma, and 1 for chroma.
const HuffmanTable &standard_table(bool dc, int slot);

} // namespace bw::jpeg::libjpeg
