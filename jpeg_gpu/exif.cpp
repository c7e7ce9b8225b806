#include "jpeg_gpu/exif.hpp"

namespace bw::jpeg {

int exif_orientation(Bytes tiff) {
    constexpr uint32_t kOrientationTag = 0x0112;
    constexpr uint32_t kShort = 3;
    constexpr uint32_t kLong = 4;
    constexpr uint64_t kEntryBytes = 12;
    if (tiff.size() < 8 || tiff[0] != tiff[1] || (tiff[0] != 'I' && tiff[0] != 'M'))
        return 1;

    // 0 outside the structure.
    const auto number = [&](uint64_t at, int bytes) {
        uint32_t value = 0;
        for (int i = 0; i < bytes && at + bytes <= tiff.size(); ++i)
            value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
        return value;
    };
    const uint64_t directory = number(4, 4);
    const uint64_t end = directory + 2 + number(directory, 2) * kEntryBytes;
    for (uint64_t entry = directory + 2; entry < end && entry < tiff.size(); entry += kEntryBytes) {
        const uint32_t type = number(entry + 2, 2);
        if (number(entry, 2) == kOrientationTag && (type == kShort || type == kLong)) {
            const uint32_t value = number(entry + 8, type == kShort ? 2 : 4);
            return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
        }
    }
    return 1;
}

} // namespace bw::jpeg
