// Decodes files wholly on a device, Huffman codes included, any mix of them in a few launches.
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

// Every file of Route::scans, short of a scan of 250 MB or of more than six Huffman tables.
bool can_decode(const File &file);

// About what decoding it takes of device and pinned memory together, its target aside.
std::size_t working_bytes(const File &file);

// Work in flight. Any number may be, on any threads, each with its own queue.
class Decoding {
public:
    // Reads the files, on `threads`, and queues their decoding after what `queue` holds. The
    // threads must outlive this.
    Decoding(std::shared_ptr<BufferPool> pool, std::shared_ptr<Queue> queue,
             std::span<const Job> jobs, const ThreadPool &threads);
    Decoding(Decoding &&) noexcept;
    Decoding &operator=(Decoding &&) noexcept;
    ~Decoding(); // Waits.

    // Once. Waits, and says of each job whether its target now holds its picture. Otherwise its
    // file is damaged or irregular, and its target holds anything: libjpeg-turbo must decode it.
    // It may queue more work first, so nothing queued before it returns can rely on a target.
    [[nodiscard]] std::vector<bool> finish();

private:
    class Work;
    std::unique_ptr<Work> work_;
};

} // namespace bw::jpeg::device
