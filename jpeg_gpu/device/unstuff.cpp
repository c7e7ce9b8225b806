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

// Copies without the stuffed zeros until a marker or the end is near, takes what it has read off
// `stretch`, and returns how much it has written.
std::size_t copy_vectors(Bytes &stretch, uint8_t *to) {
    const hn::CappedTag<uint8_t, 32> d; // Wider stores would all straddle cache lines.
    constexpr std::size_t kLanes = hn::MaxLanes(d);
    // Stores run two vectors ahead, and the next stretch is another thread's. At worst, four bytes
    // of a scan come to one.
    constexpr std::size_t kMargin = 12 * kLanes;
    constexpr std::size_t kWriteAhead =
        2048; // Pinned memory is in no cache, and stores would wait.
    const uint8_t *from = stretch.data();
    std::size_t read = 0;
    std::size_t dropped = 0;
    for (; read + kMargin <= stretch.size(); read += kLanes) {
        prefetch_ahead(stretch, read);
        __builtin_prefetch(to + read + kWriteAhead, 1);
        const auto escapes = hn::LoadU(d, from + read) == hn::Set(d, 0xFF);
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
    read += from[read - 1] == 0xFF;
    stretch = stretch.subspan(read);
    return read - dropped;
}

} // namespace
} // namespace bw::jpeg::device::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::jpeg::device {
namespace {

HWY_EXPORT(copy_vectors);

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
        tally.bytes +=
            static_cast<int>(HWY_DYNAMIC_DISPATCH(copy_vectors)(stretch, data + tally.bytes));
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
                tally.restarts + 1 >= std::ssize(segments))
                return false;
            segments[++tally.restarts].first_byte = tally.bytes;
        }
        stretch = stretch.subspan(plain + 2);
    }
    return true;
}

} // namespace bw::jpeg::device
#endif
