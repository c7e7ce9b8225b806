#include "jpeg_gpu/device/unstuff.hpp"

#include "jpeg_gpu/markers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg_gpu/device/unstuff.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bw::jpeg::device::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Copies bytes without the stuffed zeros, until a marker or the end is near. Removes what it has
// read from `share`, and returns how many bytes it has written.
std::size_t copy_vectors(Bytes &share, uint8_t *to) {
    const hn::CappedTag<uint8_t, 32> d; // Wider stores would all straddle cache lines.
    constexpr std::size_t kLanes = hn::MaxLanes(d);
    // Stores run two vectors ahead, and must not reach the next thread's share. At worst, four
    // bytes of a scan unstuff to one.
    constexpr std::size_t kMargin = 12 * kLanes;
    constexpr std::size_t kWriteAhead = 2048; // Pinned memory is in no cache, so stores would wait.
    const uint8_t *from = share.data();
    std::size_t read = 0;
    std::size_t dropped = 0;
    for (; read + kMargin <= share.size(); read += kLanes) {
        prefetch_ahead(share, read);
        __builtin_prefetch(to + read + kWriteAhead, 1);
        const auto escapes = hn::LoadU(d, from + read) == hn::Set(d, kMarkerPrefix);
        const auto following = hn::LoadU(d, from + read + 1);
        if (!hn::AllTrue(d, hn::IfThenElseZero(escapes, following) == hn::Zero(d)))
            break;
        hn::StoreU(following, d, to + read + 1 - dropped);

        // What follows each zero is stored again, one byte earlier. Whether a vector has any is
        // hard to predict, so the first round is taken regardless.
        uint8_t mask_bytes[8] = {};
        hn::StoreMaskBits(d, escapes, mask_bytes);
        auto left = std::bit_cast<uint64_t>(mask_bytes);
        do {
            const std::size_t next =
                read + std::countr_zero(left | uint64_t{1} << (kLanes - 1)) + 2;
            dropped += left != 0;
            hn::StoreU(hn::LoadU(d, from + next), d, to + next - dropped);
            left &= left - 1;
        } while (left != 0);
    }
    if (read == 0)
        return 0;
    to[0] = from[0];
    read += from[read - 1] == kMarkerPrefix;
    share = share.subspan(read);
    return read - dropped;
}

} // namespace
} // namespace bw::jpeg::device::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::jpeg::device {
namespace {

HWY_EXPORT(copy_vectors);

// Copying less than this takes no longer than waking a thread.
constexpr std::size_t kShareBytes = 256 << 10;

} // namespace

std::vector<Bytes> shares_of(Bytes scan) {
    std::vector<Bytes> shares;
    while (scan.size() >= 2 * kShareBytes) {
        const std::size_t size = kShareBytes + (scan[kShareBytes - 1] == kMarkerPrefix);
        shares.push_back(scan.first(size));
        scan = scan.subspan(size);
    }
    shares.push_back(scan);
    return shares;
}

ScanCounts counts_of(Bytes share) {
    // In runs whose counts fit in a byte, for the widest vectors.
    constexpr std::size_t kRun = 192;
    ScanCounts counts{.bytes = static_cast<int>(share.size())};
    for (std::size_t first = 1; first < share.size(); first += kRun) {
        const uint8_t *run = share.data() + first;
        const auto length = static_cast<int>(std::min(kRun, share.size() - first));
        uint8_t escapes = 0;
        uint8_t restarts = 0;
        for (int i = 0; i < length; ++i) {
            escapes += run[i - 1] == kMarkerPrefix;
            restarts += (run[i - 1] == kMarkerPrefix) & (run[i] != 0);
        }
        counts.bytes -= escapes + restarts;
        counts.restarts += restarts;
    }
    return counts;
}

bool unstuff(Bytes share, ScanCounts &counts, uint8_t *data, std::span<Segment> segments) {
    while (!share.empty()) {
        counts.bytes +=
            static_cast<int>(HWY_DYNAMIC_DISPATCH(copy_vectors)(share, data + counts.bytes));
        const void *escape = std::memchr(share.data(), kMarkerPrefix, share.size());
        const std::size_t plain =
            escape ? static_cast<const uint8_t *>(escape) - share.data() : share.size();
        std::memcpy(data + counts.bytes, share.data(), plain);
        counts.bytes += static_cast<int>(plain);
        if (plain + 2 > share.size())
            return !escape;

        if (const int code = share[plain + 1]; code == 0) {
            data[counts.bytes++] = kMarkerPrefix;
        } else {
            if (code != kRst0 + counts.restarts % kRestartMarkers ||
                counts.restarts + 1 >= std::ssize(segments))
                return false;
            segments[++counts.restarts].first_byte = counts.bytes;
        }
        share = share.subspan(plain + 2);
    }
    return true;
}

} // namespace bw::jpeg::device
#endif
