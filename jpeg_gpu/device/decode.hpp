// Decodes files wholly on a device, Huffman codes included, any mix of them in a few launches.
// Or only turns coefficients from the CPU into pixels there.
#pragma once

#include "base/parallel.hpp"
#include "jpeg_gpu/file.hpp"
#include "jpeg_gpu/target.h"
#include "runtime/batch.hpp"

namespace bw::jpeg::device {

struct Job {
    const File *file; // One that can_decode().
    Target target;    // In device memory.
};

// True for Route::scans, unless a scan has over 250 MB or more than six Huffman tables.
bool can_decode(const File &file);

// Roughly the device and pinned memory that decoding the file takes, without the target.
std::size_t working_bytes(const File &file);

// Files that are being decoded. Several of these may run at once, on any threads and queues.
class Decoding {
public:
    // Reads the files, on `threads`, and queues their decoding after what `queue` holds. The
    // threads must outlive this.
    Decoding(std::shared_ptr<BufferPool> pool, std::shared_ptr<Queue> queue,
             std::span<const Job> jobs, const ThreadPool &threads);
    ~Decoding(); // Waits.

    // Call once. Waits, and says for each job whether its target holds the picture. If not, the
    // file is damaged or irregular, and libjpeg-turbo must decode it. This may queue more work, so
    // do not queue a read of a target before it returns.
    [[nodiscard]] std::vector<bool> finish();

private:
    class Work;
    std::unique_ptr<Work> work_;
};

// Queues the reconstruction of MCU rows [first_row, last_row). `coefficients` are the whole
// frame's; they and `target` are in the batch's device memory. If a component is smoothed
// vertically, the MCU rows just above and below the range are read too.
void reconstruct(Batch &batch, const Frame &frame, const int16_t *coefficients,
                 const Target &target, int first_row, int last_row);

} // namespace bw::jpeg::device
