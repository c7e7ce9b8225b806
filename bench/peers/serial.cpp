// Six nested loops.
#include "bench/peers/serial.hpp"

#include <cstdlib>

namespace bw::bench::serial {
namespace {

Gray with_margin(const Gray &picture, int margin) {
    Gray padded{picture.width + 2 * margin, picture.height + 2 * margin, {}};
    padded.samples.reserve(static_cast<size_t>(padded.width) * padded.height);
    for (int y = 0; y < padded.height; ++y)
        for (int x = 0; x < padded.width; ++x)
            padded.samples.push_back(picture.at(x - margin, y - margin));
    return padded;
}

uint32_t block_sad(const uint8_t *a, int a_stride, const uint8_t *b, int b_stride) {
    int sum = 0;
    for (int y = 0; y < kBlock; ++y, a += a_stride, b += b_stride) {
        // Unrolled, GCC would not vectorise it.
#pragma GCC unroll 1
        for (int x = 0; x < kBlock; ++x)
            sum += std::abs(a[x] - b[x]);
    }
    return sum;
}

} // namespace

std::vector<Motion> search(const Gray &current, const Gray &reference, int range) {
    const Gray padded = with_margin(reference, range);
    std::vector<Motion> field;
    for (int y = 0; y + kBlock <= current.height; y += kBlock) {
        for (int x = 0; x + kBlock <= current.width; x += kBlock) {
            const uint8_t *block = &current.samples[y * current.width + x];
            const uint8_t *centre = &padded.samples[(y + range) * padded.width + x + range];
            const auto sad_at = [&](int dx, int dy) {
                return block_sad(block, current.width, centre + dy * padded.width + dx,
                                 padded.width);
            };
            Motion best = {0, 0, sad_at(0, 0)};
            for (int dy = -range; dy <= range; ++dy)
                for (int dx = -range; dx <= range; ++dx)
                    if (const uint32_t sad = sad_at(dx, dy); sad < best.sad)
                        best = {dx, dy, sad};
            field.push_back(best);
        }
    }
    return field;
}

} // namespace bw::bench::serial
