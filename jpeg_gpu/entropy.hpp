// Entropy decoding on the CPU: coefficients, some MCU rows at a time.
#pragma once

#include "base/immovable.hpp"
#include "jpeg_gpu/file.hpp"

#include <memory>

namespace bw::jpeg {

class EntropyDecoder : public Immovable {
public:
    // Fills `coefficients` with the next `mcu_rows` rows. False, now or by the last row, if the
    // file turns out to be damaged or irregular: then libjpeg-turbo must decode all of it.
    [[nodiscard]] virtual bool decode(int16_t *coefficients, int mcu_rows) = 0;
    // Of coded data that has yet to be decoded.
    [[nodiscard]] virtual std::size_t bytes_left() const = 0;
};

// Whether decode_huffman() takes the file. For any other but Route::libjpeg there is
// libjpeg::decode_entropy().
inline bool has_one_huffman_scan(const File &file) {
    return file.scans.size() == 1;
}

// The file must outlive the decoder.
std::unique_ptr<EntropyDecoder> decode_huffman(const File &file);

} // namespace bw::jpeg
