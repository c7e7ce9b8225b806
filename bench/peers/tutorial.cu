#include "bench/peers/tutorial.hpp"

namespace bw::bench::tutorial {
namespace {

__global__ void tutorial_oil_paint(Job job) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < job.width && y < job.height)
        paint_pixel(job, x, y);
}

} // namespace

void queue_kernel(void *stream, const Job &job) {
    tutorial_oil_paint<<<dim3(divide_up(job.width, 16), divide_up(job.height, 4)), dim3(16, 4), 0,
                         static_cast<cudaStream_t>(stream)>>>(job);
}

} // namespace bw::bench::tutorial
