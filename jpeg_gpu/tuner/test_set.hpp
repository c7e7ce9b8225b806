// Generated JPEG files of one size and kind, on which the tuner times the decoder.
#pragma once

#include "base/parallel.hpp"
#include "jpeg_gpu/model/model.hpp"
#include "jpeg_gpu/tuner/encode.hpp"

namespace bw::jpeg {

struct PictureSpec {
    int width, height;
    double detail;
    Encoding encoding;

    [[nodiscard]] double pixels() const { return static_cast<double>(width) * height; }
};

// Any run of indices spreads over sizes from 64x64 up, entropy densities and samplings.
PictureSpec spec_at(int index, double most_pixels);

// What all test sets share.
struct TestResources {
    ThreadPool threads;
    std::array<void *, BW_MEMORY_CUDA + 1> canvases{}; // Room for the largest, in each memory.
};

class TestSet {
public:
    TestSet(const PictureSpec &spec, const TestResources &resources);

    // Parses the next file, since parsing is part of a decoder's time. A set of small pictures has
    // several files in rotation, because a CPU would learn the branches of a single one.
    [[nodiscard]] Picture next(bw_memory memory);
    // The mean over the files.
    [[nodiscard]] const Load &load() const { return load_; }

private:
    const TestResources &resources_;
    std::vector<std::vector<uint8_t>> files_;
    std::size_t turn_ = 0;
    Load load_;
};

} // namespace bw::jpeg
