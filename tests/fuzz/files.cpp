// Takes any bytes for a JPEG file. That mostly tries the parser, and the noticing of damage.
#include "jpeg_gpu/metadata.hpp"
#include "tests/fuzz/comparison.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, std::size_t size) {
    const bw::jpeg::Bytes file(data, size);
    constexpr int kMaxPixels = 1 << 15; // A changed size must not make for slow runs.
    bw::fuzz::compare_with_libjpeg(file, kMaxPixels);
    bw::fuzz::expect(bw::jpeg::icc_profile(file).size() <= size, "a profile lies within its file");
    return 0;
}
