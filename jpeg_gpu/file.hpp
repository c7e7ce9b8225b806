// A JPEG file as its markers describe it.
#pragma once

#include "jpeg_gpu/frame.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace bw {
class ThreadPool;
}

namespace bw::jpeg {

using Bytes = std::span<const uint8_t>;

// The natural index of each coefficient, in the order in which they are coded.
constexpr std::array<uint8_t, kBlockSize> kZigzag = [] {
    std::array<uint8_t, kBlockSize> order{};
    int next = 0;
    for (int diagonal = 0; diagonal < 2 * kBlockSide - 1; ++diagonal)
        for (int along = 0; along <= diagonal; ++along) {
            const int y = diagonal % 2 ? along : diagonal - along;
            if (const int x = diagonal - y; x < kBlockSide && y < kBlockSide)
                order[next++] = static_cast<uint8_t>(y * kBlockSide + x);
        }
    return order;
}();

constexpr int kMaxCodeBits = 16;

// A prefix code in which no code is all ones. A DC table's symbols are at most 15.
struct HuffmanTable {
    std::array<uint8_t, kMaxCodeBits> counts{}; // How many codes have each length, from 1 up.
    std::array<uint8_t, 256> symbols{};         // In the order of their codes, then zeros.

    bool operator==(const HuffmanTable &) const = default;
};

struct ScanComponent {
    int index = 0; // In the frame.
    HuffmanTable dc, ac;
};

// A sequential Huffman scan. With one component, its MCUs are that component's blocks, without
// those that only pad the frame's MCUs.
struct Scan {
    std::vector<ScanComponent> components; // In the frame's order.
    int restart_interval = 0;              // In MCUs; 0 for none.
    // Up to the marker that ends it. Every 0xFF in it is followed by 0 or is a restart marker, but
    // nothing more has been checked.
    Bytes data;
};

// Who can decode a file, from the most to the least regular.
enum class Route {
    scans,        // Our decoders. File::scans holds each component exactly once.
    coefficients, // Progressive or arithmetic: libjpeg-turbo decodes, and we reconstruct.
    libjpeg,      // libjpeg-turbo alone: the file is damaged, unfinished or irregular.
};

struct File {
    Bytes bytes;         // The caller's, which must outlive this.
    std::size_t end = 0; // Just past the EOI marker, or the size of `bytes` if there is none.
    std::size_t coded_bytes = 0; // Of all its scans.
    Frame frame{};
    bool progressive = false, arithmetic = false;
    bool several_scans = false; // As its first scan announces.
    int orientation = 1;        // EXIF's, 1 to 8.
    Route route = Route::libjpeg;
    std::vector<Scan> scans; // Only for Route::scans.
};

// Reads the markers. Throws, naming the cause, if the file is of an unsupported kind, has an
// invalid header or exceeds a limit. `threads` share the search for the end of a long scan.
File parse(Bytes bytes, int64_t max_pixels, const ThreadPool *threads = nullptr);

// Stops at the first scan, and so leaves out `end`, `coded_bytes`, the route and the tables.
File parse_header(Bytes bytes, int64_t max_pixels);

} // namespace bw::jpeg
