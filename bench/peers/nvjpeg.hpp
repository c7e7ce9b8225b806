// nvJPEG's ways to decode. It is a module of its own, loaded when asked for, since not every
// toolkit or machine has that library.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bw::bench {

struct NvjpegJob {
    std::span<const uint8_t> file;
    uint8_t *rgb; // Packed, in device memory.
    std::size_t stride_bytes;
};

struct NvjpegWay {
    std::string name;
    // Queues the work on any streams. False if this way cannot decode these files.
    std::function<bool(std::span<const NvjpegJob>)> decode;
};

} // namespace bw::bench

// Adds those that this GPU has for `batch_size` files at a time.
extern "C" [[gnu::visibility("default")]] void
bw_bench_nvjpeg(int batch_size, std::vector<bw::bench::NvjpegWay> &ways);
