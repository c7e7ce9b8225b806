#include "jpeg_gpu/metadata.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace bw::jpeg {

std::optional<Segment> first_metadata(Bytes bytes) {
    MarkerReader reader(bytes);
    while (const std::optional<Segment> segment = reader.next_segment()) {
        const int marker = segment->marker;
        if (marker == kSos || marker == kEoi)
            break;
        if (((marker >= kApp0 && marker <= kApp15) || marker == kCom) && segment->payload.data())
            return segment;
    }
    return std::nullopt;
}

std::vector<uint8_t> icc_profile(Bytes file) {
    // A part is an APP2 segment: this name, its number from 1, the count of parts, and its share.
    constexpr std::string_view kName("ICC_PROFILE\0", 12);
    std::map<int, Bytes> parts;
    std::size_t count = 0;
    const uint8_t *const end = file.data() + file.size();
    while (const std::optional<Segment> segment = first_metadata(file)) {
        const Bytes payload = segment->payload;
        file = {payload.data() + payload.size(), end};
        if (segment->marker != kApp0 + 2 || payload.size() < kName.size() + 2 ||
            !std::equal(kName.begin(), kName.end(), payload.begin()))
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
