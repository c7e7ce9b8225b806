// What the benchmarks on CUDA share: memory that they hold as a caller would, and timing by events.
#pragma once

#include "bench/launch_on.hpp"
#include "bench/timing.hpp"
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

class TimingEvent {
public:
    TimingEvent() { cuda::check(cudaEventCreate(&handle_), "create an event"); }
    ~TimingEvent() { cudaEventDestroy(handle_); }
    TimingEvent(const TimingEvent &) = delete;
    TimingEvent &operator=(const TimingEvent &) = delete;

    void record(Queue &queue) const {
        cuda::launch_on(queue, [&](cudaStream_t stream) { cudaEventRecord(handle_, stream); });
    }

    [[nodiscard]] double seconds_since(const TimingEvent &start) const {
        float milliseconds = 0;
        cuda::check(cudaEventSynchronize(handle_), "run a kernel");
        cuda::check(cudaEventElapsedTime(&milliseconds, start.handle_, handle_), "time a kernel");
        return milliseconds / 1e3;
    }

private:
    cudaEvent_t handle_ = nullptr;
};

// The median, after as many runs of warm-up. All are queued before any is read, so the GPU never
// waits for a launch.
template <class Enqueue>
double kernel_seconds(Queue &queue, int runs, const Enqueue &enqueue) {
    const std::vector<TimingEvent> marks(runs + 1);
    for (int run = 0; run < runs; ++run)
        enqueue(run);
    marks[0].record(queue);
    for (int run = 0; run < runs; ++run) {
        enqueue(run);
        marks[run + 1].record(queue);
    }
    return median_of(runs, [&](int run) { return marks[run + 1].seconds_since(marks[run]); });
}

} // namespace bw::bench
