// schedule=gpu: pictures that the device decodes together, and the way to canvases that it cannot
// reach.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/device/decode.hpp"
#include "jpeg_gpu/picture.hpp"

namespace bw::jpeg {

class GpuGroup {
public:
    // Queues the decoding. The pictures must outlive this, and device::can_decode() their files.
    GpuGroup(std::span<const Picture *const> pictures, Accelerator &accelerator,
             const ThreadPool &threads);

    static std::size_t working_bytes(const Picture &picture);

    // Once. Waits, and says of each picture whether it is whole; otherwise it is libjpeg-turbo's.
    [[nodiscard]] std::vector<bool> finish();

private:
    std::span<const Picture *const> pictures_;
    const ThreadPool &threads_;
    Batch batch_;
    std::vector<Canvas> painted_; // Each picture's canvas, or its stand-in on the device.
    std::optional<device::Decoding> decoding_;
};

} // namespace bw::jpeg
