// Entropy decoding on the CPU, a few MCU rows at a time.
#pragma once

#include "base/immovable.hpp"
#include "jpeg_gpu/file.hpp"

#include <memory>

namespace bw::jpeg {

class EntropyDecoder : public Immovable {
public:
    // Fills `coefficients` with the next `mcu_rows` rows. If the file is damaged or irregular, this
    // call or a later one returns false, and libjpeg-turbo must then decode the whole file.
    [[nodiscard]] virtual bool decode(int16_t *coefficients, int mcu_rows) = 0;
    // The coded bytes that have yet to be decoded.
    [[nodiscard]] virtual std::size_t bytes_left() const = 0;
};

// Whether decode_huffman() takes the file. If not, use libjpeg::decode_entropy().
inline bool has_one_huffman_scan(const File &file) {
    return file.scans.size() == 1;
}

// The file must outlive the decoder.
std::unique_ptr<EntropyDecoder> decode_huffman(const File &file);

} // namespace bw::jpeg
