// Generated pictures of one size and kind, to be timed on.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/encoder.hpp"
#include "jpeg_gpu/model/model.hpp"

namespace bw::jpeg {

struct Recipe {
    int width, height;
    double detail;
    Encoding encoding;

    [[nodiscard]] double pixels() const { return static_cast<double>(width) * height; }
};

// Any run of indices spreads evenly over sizes from 64x64 up, entropy densities and samplings.
Recipe recipe_at(int index, double most_pixels);

class Specimen {
public:
    // Its canvas in each kind of memory is at that entry of `canvases`.
    Specimen(const Recipe &recipe, const std::array<void *, BW_MEMORY_CUDA + 1> &canvases);

    // A small one has several files, which take turns: a CPU would learn the branches of one.
    // The file is parsed anew, as part of what a decoder takes.
    [[nodiscard]] Picture next(bw_memory memory);
    // The mean of the files'.
    [[nodiscard]] const Load &load() const { return load_; }

private:
    std::array<void *, BW_MEMORY_CUDA + 1> canvases_;
    std::vector<std::vector<uint8_t>> files_;
    std::size_t turn_ = 0;
    Load load_;
};

} // namespace bw::jpeg
