// Generated pictures of one size and kind, to be timed on.
#pragma once

#include "base/parallel.hpp"
#include "jpeg_gpu/encoder.hpp"
#include "jpeg_gpu/model/model.hpp"

namespace bw::jpeg {

struct Recipe {
    int width, height;
    double detail;
    Encoding encoding;

    [[nodiscard]] double pixels() const { return static_cast<double>(width) * height; }
};

// Any run of indices spreads over sizes from 64x64 up, entropy densities and samplings.
Recipe recipe_at(int index, double most_pixels);

// What all specimens share.
struct Workbench {
    ThreadPool threads;
    std::array<void *, BW_MEMORY_CUDA + 1> canvases{}; // Room for the largest, in each memory.
};

class Specimen {
public:
    Specimen(const Recipe &recipe, const Workbench &workbench);

    // A small one has several files, which take turns: a CPU would learn the branches of one.
    // The file is parsed anew, as part of what a decoder takes.
    [[nodiscard]] Picture next(bw_memory memory);
    // The mean of the files'.
    [[nodiscard]] const Load &load() const { return load_; }

private:
    const Workbench &workbench_;
    std::vector<std::vector<uint8_t>> files_;
    std::size_t turn_ = 0;
    Load load_;
};

} // namespace bw::jpeg
