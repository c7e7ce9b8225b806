#include "jpeg_gpu/device/unstuff.hpp"

#include "jpeg_gpu/markers.hpp"

#include <algorithm>
#include <cstring>

namespace bw::jpeg::device {
namespace {

// Less than this takes no longer than waking a thread.
constexpr std::size_t kStretchBytes = 256 << 10;

} // namespace

std::vector<Bytes> stretches_of(Bytes scan) {
    std::vector<Bytes> stretches;
    while (scan.size() >= 2 * kStretchBytes) {
        const std::size_t size = kStretchBytes + (scan[kStretchBytes - 1] == 0xFF);
        stretches.push_back(scan.first(size));
        scan = scan.subspan(size);
    }
    stretches.push_back(scan);
    return stretches;
}

Tally tally_of(Bytes stretch) {
    // In runs whose counts fit in a byte, for the widest vectors.
    constexpr std::size_t kRun = 192;
    Tally tally{.bytes = static_cast<int>(stretch.size())};
    for (std::size_t first = 1; first < stretch.size(); first += kRun) {
        const uint8_t *run = stretch.data() + first;
        const auto length = static_cast<int>(std::min(kRun, stretch.size() - first));
        uint8_t escapes = 0;
        uint8_t restarts = 0;
        for (int i = 0; i < length; ++i) {
            escapes += run[i - 1] == 0xFF;
            restarts += (run[i - 1] == 0xFF) & (run[i] != 0);
        }
        tally.bytes -= escapes + restarts;
        tally.restarts += restarts;
    }
    return tally;
}

bool unstuff(Bytes stretch, Tally &tally, uint8_t *data, std::span<Segment> segments) {
    while (!stretch.empty()) {
        const void *escape = std::memchr(stretch.data(), 0xFF, stretch.size());
        const std::size_t plain =
            escape ? static_cast<const uint8_t *>(escape) - stretch.data() : stretch.size();
        std::memcpy(data + tally.bytes, stretch.data(), plain);
        tally.bytes += static_cast<int>(plain);
        if (plain + 2 > stretch.size())
            return !escape;

        if (const int code = stretch[plain + 1]; code == 0) {
            data[tally.bytes++] = 0xFF;
        } else {
            if (code != kRst0 + tally.restarts % kRestartMarkers ||
                ++tally.restarts >= std::ssize(segments))
                return false;
            segments[tally.restarts].first_byte = tally.bytes;
        }
        stretch = stretch.subspan(plain + 2);
    }
    return true;
}

} // namespace bw::jpeg::device
