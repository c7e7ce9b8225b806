// schedule=gpu: decodes a group of pictures on the device, and downloads those for the host.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/device/decode.hpp"
#include "jpeg_gpu/picture.hpp"

namespace bw::jpeg {

class GpuGroup {
public:
    // Queues the decoding. The pictures must outlive this, and pass device::can_decode().
    GpuGroup(std::span<const Picture *const> pictures, Accelerator &accelerator,
             const ThreadPool &threads);

    static std::size_t working_bytes(const Picture &picture);

    // Call once. Waits, and says which pictures were decoded. libjpeg-turbo must do the others.
    [[nodiscard]] std::vector<bool> finish();

private:
    std::span<const Picture *const> pictures_;
    const ThreadPool &threads_;
    Batch batch_;
    std::vector<Canvas> outputs_; // Each picture's canvas, or its staging copy on the device.
    std::optional<device::Decoding> decoding_;
};

} // namespace bw::jpeg
