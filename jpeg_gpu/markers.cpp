#include "jpeg_gpu/markers.hpp"

#include "base/parallel.hpp"

#include <algorithm>

namespace bw::jpeg {
namespace {

bool has_payload(int marker) {
    return marker != kSoi && marker != kEoi && marker != kTem && !is_restart(marker);
}

// The first 0xFF from `at` on that is followed by neither 0 nor a restart marker's code, or the
// end. Every byte of a file passes here, so runs are first tested in a loop that vectorises.
std::size_t find_scan_end(Bytes bytes, std::size_t at) {
    constexpr uint8_t kRestartMask = ~(kRestartMarkers - 1);
    const auto ends = [data = bytes.data()](std::size_t i) -> uint8_t {
        return (data[i] == kMarkerPrefix) & (data[i + 1] != 0) &
               ((data[i + 1] & kRestartMask) != kRst0);
    };
    constexpr std::size_t kRun = 256;
    for (; at + kRun < bytes.size(); at += kRun) {
        for (std::size_t line = 0; line < kRun; line += 64)
            prefetch_ahead(bytes, at + line);
        uint8_t found = 0;
        for (std::size_t i = 0; i < kRun; ++i)
            found |= ends(at + i);
        if (found)
            break;
    }
    for (; at + 1 < bytes.size(); ++at)
        if (ends(at))
            return at;
    return bytes.size();
}

// The same on several threads: one alone would take longer than a GPU takes to decode the scan.
std::size_t find_scan_end(Bytes bytes, std::size_t at, const ThreadPool &threads) {
    constexpr std::size_t kShare = 128 << 10;
    constexpr std::size_t kLeastShares = 8;
    const auto search_share = [&](std::size_t first) {
        const Bytes known = bytes.first(std::min(first + kShare + 1, bytes.size()));
        const std::size_t end = find_scan_end(known, first);
        return end < known.size() ? end : bytes.size();
    };
    // Each round is much longer than the last, so that a short scan wastes little.
    for (std::size_t most = 1; bytes.size() - at >= kLeastShares * kShare; most *= 64) {
        std::vector<std::size_t> ends(std::min(most, (bytes.size() - at) / kShare));
        threads.for_ranges(static_cast<int>(ends.size()), [&](int first, int last) {
            for (int share = first; share < last; ++share)
                ends[share] = search_share(at + share * kShare);
        });
        if (const std::size_t end = std::ranges::min(ends); end < bytes.size())
            return end;
        at += ends.size() * kShare;
    }
    return find_scan_end(bytes, at);
}

} // namespace

std::optional<MarkerSegment> MarkerReader::next_segment() {
    // Any number of 0xFF may stand before a marker's code.
    int marker = 0;
    for (bool after_ff = false; marker == 0;) {
        if (position_ == bytes_.size())
            return std::nullopt;
        const uint8_t byte = bytes_[position_++];
        if (after_ff && byte != 0 && byte != kMarkerPrefix)
            marker = byte;
        else if (byte != kMarkerPrefix)
            irregular_ = true;
        after_ff = byte == kMarkerPrefix;
    }
    if (!has_payload(marker))
        return MarkerSegment{marker};

    const Bytes rest = bytes_.subspan(position_);
    const std::size_t declared = rest.size() >= 2 ? big_endian_16(rest, 0) : 0;
    const std::size_t length = std::min(std::max<std::size_t>(declared, 2), rest.size());
    irregular_ |= length != declared;
    position_ += length;
    return MarkerSegment{marker, length >= 2 ? rest.subspan(2, length - 2) : Bytes{}};
}

Bytes MarkerReader::scan_data() {
    const std::size_t start = position_;
    for (;;) {
        position_ = threads_ ? find_scan_end(bytes_, position_, *threads_)
                             : find_scan_end(bytes_, position_);
        std::size_t code = position_;
        while (code < bytes_.size() && bytes_[code] == kMarkerPrefix)
            ++code;
        if (code == bytes_.size() || (bytes_[code] != 0 && !is_restart(bytes_[code])))
            return bytes_.subspan(start, position_ - start);
        irregular_ = true;
        position_ = code;
    }
}

} // namespace bw::jpeg
