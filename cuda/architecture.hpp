// What differs between generations of GPU, for kernels that take another form on each.
#pragma once

namespace bw::cuda {

// The compute capability that this code is compiled for: 86 is 8.6. The host has none.
#ifdef __CUDA_ARCH__
constexpr int kArchitecture = __CUDA_ARCH__ / 10;
#else
constexpr int kArchitecture = 0;
#endif

constexpr int kTuring = 75;
constexpr int kAmpere = 80;
constexpr int kHopper = 90;
constexpr int kGeForceBlackwell = 120; // The data centre's Blackwell, 100, is like Hopper.

// The shared memory of one multiprocessor.
constexpr int shared_bytes_of(int architecture) {
    if (architecture < kAmpere)
        return 64 << 10;
    if (architecture == kAmpere || architecture == 87)
        return 164 << 10;
    return architecture >= kHopper && architecture < kGeForceBlackwell ? 228 << 10 : 100 << 10;
}

// How many thread blocks of that much shared memory a multiprocessor has room for.
constexpr int blocks_that_fit(int architecture, int shared_bytes) {
    const int for_the_driver = architecture < kAmpere ? 0 : 1 << 10;
    return shared_bytes_of(architecture) / (shared_bytes + for_the_driver);
}

} // namespace bw::cuda
