// JPEG's marker codes, and a reader of marker segments that skips what libjpeg-turbo skips.
#pragma once

#include "jpeg_gpu/file.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

namespace bw::jpeg {

constexpr uint8_t kMarkerPrefix = 0xFF;

// The byte after the prefix.
enum Marker : uint8_t {
    kTem = 0x01,
    kSof0 = 0xC0,
    kDht = 0xC4,
    kJpg = 0xC8,
    kDac = 0xCC,
    kSof15 = 0xCF,
    kRst0 = 0xD0,
    kRst7 = 0xD7,
    kSoi = 0xD8,
    kEoi = 0xD9,
    kSos = 0xDA,
    kDqt = 0xDB,
    kDri = 0xDD,
    kDhp = 0xDE,
    kApp0 = 0xE0,
    kApp1 = 0xE1,
    kApp2 = 0xE2,
    kApp14 = 0xEE,
    kApp15 = 0xEF,
    kSofLs = 0xF7,
    kCom = 0xFE,
};

constexpr int kRestartMarkers = kRst7 - kRst0 + 1;

inline bool is_restart(int marker) {
    return marker >= kRst0 && marker <= kRst7;
}

inline bool is_application(int marker) {
    return marker >= kApp0 && marker <= kApp15;
}

inline bool holds(Bytes bytes, std::string_view text, std::size_t at = 0) {
    return bytes.size() >= at + text.size() &&
           std::string_view(reinterpret_cast<const char *>(bytes.data()) + at, text.size()) == text;
}

inline int big_endian_16(Bytes bytes, std::size_t at) {
    return bytes[at] << 8 | bytes[at + 1];
}

// For a loop over `bytes` that has reached `at`. Hardware prefetchers stop at each page's end.
inline void prefetch_ahead(Bytes bytes, std::size_t at) {
    constexpr std::size_t kDistance = 4096;
    __builtin_prefetch(bytes.data() + std::min(at + kDistance, bytes.size()));
}

struct MarkerSegment {
    int marker;
    Bytes payload; // Without the length; cut short if the file is.
};

class MarkerReader {
public:
    explicit MarkerReader(Bytes bytes, const ThreadPool *threads = nullptr)
        : bytes_(bytes), threads_(threads) {}

    // Returns nothing at the end of the file.
    std::optional<MarkerSegment> next_segment();
    // After an SOS segment: the entropy-coded data, with its restart markers.
    Bytes scan_data();

    [[nodiscard]] std::size_t position() const { return position_; }
    // Whether there were stray bytes, an impossible length, or padding inside a scan.
    [[nodiscard]] bool met_irregularity() const { return irregular_; }

private:
    Bytes bytes_;
    const ThreadPool *threads_;
    std::size_t position_ = 0;
    bool irregular_ = false;
};

} // namespace bw::jpeg
