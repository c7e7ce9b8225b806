// How long each stage of decoding takes on a machine.
//
// A stage's time is linear in its size and its coded bytes, times a correction for the machine.
// log(correction) is a polynomial in log(size) and log(entropy density). So errors are relative
// from 64x64 to 25 MP, and beyond the profiled range time still grows linearly.
#pragma once

#include "jpeg_gpu/model/polynomial.hpp"
#include "jpeg_gpu/picture.hpp"

namespace bw::jpeg {

// What the model knows of a picture, of some of its rows, or of a batch.
struct Load {
    double coefficients = 0;
    double coded_bytes = 0;
    double pixel_bytes = 0;

    static Load of(const Picture &picture);

    Load operator*(double share) const {
        return {coefficients * share, coded_bytes * share, pixel_bytes * share};
    }
    Load operator+(const Load &other) const {
        return {coefficients + other.coefficients, coded_bytes + other.coded_bytes,
                pixel_bytes + other.pixel_bytes};
    }
};

enum class Stage {
    libjpeg,     // All of a sequential file.
    huffman,     // Ours, on the CPU.
    progressive, // libjpeg-turbo's entropy decoding, and taking the coefficients from it.
    simd,        // Reconstruction on the CPU.
    dispatch,    // The CPU's time to hand a chunk to the device.
    device,      // From the dispatch until the chunk's pixels are in device memory.
    transfer,    // Pixels between device and pinned memory.
    unstage,     // Pixels from pinned to pageable memory, on one thread.
    crowding,    // Not a time but a factor: how much the stages above slow one another.
    gpu,         // All of a file, into device memory.
    gpu_file,    // What each further file of a batch adds, however small.
    download,    // Pixels from device to pageable memory, on all threads.
};
constexpr int kStageCount = static_cast<int>(Stage::download) + 1;

struct Cost {
    // A load's size is its coefficients and pixel bytes with these weights.
    double per_coefficient = 0, per_pixel_byte = 0;
    // Seconds.
    double fixed = 0, per_size = 0, per_coded_byte = 0;
    Polynomial correction;

    [[nodiscard]] double seconds(const Load &load) const;
    // What the correction would have to be for `load` to take `seconds`.
    [[nodiscard]] Observation observe(const Load &load, double seconds) const;
};

struct Model {
    std::array<Cost, kStageCount> costs;
    double chunk_bytes = 0;   // Of coefficients, in a chunk of a pipeline.
    double start_seconds = 0; // For the GPU's context.

    [[nodiscard]] Cost &cost(Stage stage) { return costs[static_cast<int>(stage)]; }
    [[nodiscard]] double seconds(Stage stage, const Load &load) const {
        return costs[static_cast<int>(stage)].seconds(load);
    }
};

// Linear terms that were fitted to an H100 beside a Xeon with AVX-512, with no corrections.
const Model &built_in_model();

} // namespace bw::jpeg
