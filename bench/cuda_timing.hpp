// Times kernels by CUDA events.
#pragma once

#include "bench/timing.hpp"
#include "cuda/stream.hpp"

namespace bw::bench {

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
