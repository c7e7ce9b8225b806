// A batch's results on their way to a host thread that has other work for its core.
#pragma once

#include "runtime/batch.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace bw {

// A table in device memory that comes back to the host.
template <class T>
struct Download {
    Download(Batch &batch, std::size_t count)
        : bytes(count * sizeof(T)),
          host(batch.allocate_shared(bytes, Memory::pinned)),
          device(batch.device().is_host() ? host->data<T>() : batch.allocate<T>(count)) {}

    std::shared_ptr<Buffer> download(Batch &batch) const {
        if (!batch.device().is_host())
            batch.queue().copy_bytes(host->data(), device, bytes);
        return host;
    }

    std::size_t bytes;
    std::shared_ptr<Buffer> host;
    T *device;
};

// Keeps a batch until it is done. Any thread may ask.
class Awaited {
public:
    // Seals the batch. Call it once, before the rest.
    void start(Batch batch);

    // Whether the batch is done. It sleeps while it blocks, where a driver would spin.
    bool wait(bool block);

    // Whether wait() has found it done.
    [[nodiscard]] bool is_ready() const { return ready_; }

private:
    std::mutex waiting_;
    std::optional<Batch> batch_;
    std::atomic<bool> ready_ = false;
};

} // namespace bw
