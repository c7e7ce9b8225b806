// Device and pinned memory that a benchmark holds as a caller of the library would.
#pragma once

#include "cuda/context.hpp"

#include <blockwarp/image.h>

#include <unistd.h>

#include <fstream>
#include <memory>
#include <vector>

namespace bw::bench {

template <class T>
std::shared_ptr<T> allocate_on_gpu(size_t count) {
    void *data = nullptr;
    cuda::check(cudaMalloc(&data, count * sizeof(T)), "allocate device memory");
    return {static_cast<T *>(data), cudaFree};
}

struct Usage {
    double device_mb, host_mb;
};

inline Usage memory_usage() {
    size_t free = 0;
    size_t total = 0;
    cuda::check(cudaMemGetInfo(&free, &total), "read the GPU's free memory");
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return {static_cast<double>(total - free) / 1e6, resident_pages * getpagesize() / 1e6};
}

// Copies, in pinned or device memory, of pictures of one plane. They must outlive the engine that
// uses them.
class PlacedImages {
public:
    PlacedImages(std::vector<bw_image> images, bw_memory memory) : images_(std::move(images)) {
        for (bw_image &image : images_) {
            const size_t bytes = image.strides[0] * image.height;
            void *copy = buffers_.emplace_back(allocate(memory, bytes)).get();
            cuda::check(cudaMemcpy(copy, image.planes[0], bytes, cudaMemcpyDefault),
                        "copy a frame");
            image.planes[0] = copy;
            image.memory = memory;
        }
        cuda::check(cudaDeviceSynchronize(), "copy the frames");
    }

    [[nodiscard]] const std::vector<bw_image> &images() const { return images_; }

private:
    static std::shared_ptr<void> allocate(bw_memory memory, size_t bytes) {
        if (memory == BW_MEMORY_CUDA)
            return allocate_on_gpu<uint8_t>(bytes);
        void *data = nullptr;
        cuda::check(cudaMallocHost(&data, bytes), "allocate pinned memory");
        return {data, cudaFreeHost};
    }

    std::vector<std::shared_ptr<void>> buffers_;
    std::vector<bw_image> images_;
};

} // namespace bw::bench
