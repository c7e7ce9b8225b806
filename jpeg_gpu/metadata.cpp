#include "jpeg_gpu/metadata.hpp"

#include <map>

namespace bw::jpeg {

std::optional<MarkerSegment> first_metadata(Bytes bytes) {
    MarkerReader reader(bytes);
    while (const std::optional<MarkerSegment> segment = reader.next_segment()) {
        const int marker = segment->marker;
        if (marker == kSos || marker == kEoi)
            break;
        if ((is_application(marker) || marker == kCom) && segment->payload.data())
            return segment;
    }
    return std::nullopt;
}

int exif_orientation(Bytes tiff) {
    constexpr uint32_t kOrientationTag = 0x0112;
    constexpr uint32_t kShort = 3;
    constexpr uint32_t kLong = 4;
    constexpr uint64_t kEntryBytes = 12;
    if (tiff.size() < 8 || tiff[0] != tiff[1] || (tiff[0] != 'I' && tiff[0] != 'M'))
        return 1;

    // Reads 0 beyond the structure's end.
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

std::vector<uint8_t> icc_profile(Bytes file) {
    // Each part is an APP2 segment: this name, the part's number from 1, the part count, and data.
    constexpr std::string_view kName("ICC_PROFILE\0", 12);
    std::map<int, Bytes> parts;
    std::size_t count = 0;
    const uint8_t *const end = file.data() + file.size();
    while (const std::optional<MarkerSegment> segment = first_metadata(file)) {
        const Bytes payload = segment->payload;
        file = {payload.data() + payload.size(), end};
        if (segment->marker != kApp2 || payload.size() < kName.size() + 2 || !holds(payload, kName))
            continue;
        const Bytes part = payload.subspan(kName.size());
        if (parts.empty())
            count = part[1];
        if (part[1] != count || part[0] < 1 || part[0] > count ||
            !parts.emplace(part[0], part.subspan(2)).second)
            return {};
    }
    if (parts.size() != count)
        return {};
    std::vector<uint8_t> profile;
    for (const auto &[number, part] : parts)
        profile.insert(profile.end(), part.begin(), part.end());
    return profile;
}

} // namespace bw::jpeg
