// A result in a buffer of its own, so that it outlives the batch that made it, and that batch's
// scratch memory.
#pragma once

#include "runtime/batch.hpp"

namespace bw {

template <class T>
class Stored {
public:
    // Queues a copy of `values`.
    Stored(Batch &batch, const T *values, std::size_t count = 1)
        : buffer_(batch.allocate_shared(count * sizeof(T), Memory::device)),
          ready_(batch.device().make_event()) {
        batch.queue().copy_bytes(buffer_->data(), values, count * sizeof(T));
        batch.queue().record(*ready_);
    }

    // For the work that `batch` queues from now on.
    T *read(Batch &batch) const {
        batch.keep(buffer_);
        batch.queue().follow(*ready_);
        return buffer_->data<T>();
    }

private:
    std::shared_ptr<Buffer> buffer_;
    std::unique_ptr<Event> ready_;
};

} // namespace bw
