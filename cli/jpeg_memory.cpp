#include "cli/jpeg_memory.hpp"

#include <algorithm>
#include <new>

#include <malloc.h>

namespace bw::cli {

MemoryShares::MemoryShares(int max_memory)
    : total(max_memory * kMegabyte),
      decoder(std::max(max_memory / 4, 1) * kMegabyte),
      files((total - decoder) / 6),
      pixels(4 * files) {}

// By default glibc keeps up to 64 MiB of freed blocks for each thread.
void MemoryShares::limit_heap([[maybe_unused]] std::size_t threads) const {
#ifdef __GLIBC__
    constexpr std::size_t kLargestHeapBlock = 32 << 20;
    if (const std::size_t each = (total - decoder - files - pixels) / threads;
        each < kLargestHeapBlock) {
        mallopt(M_MMAP_THRESHOLD, static_cast<int>(each));
        mallopt(M_TRIM_THRESHOLD, static_cast<int>(each));
    }
#endif
}

void Buffer::resize(std::size_t bytes) {
    std::uint8_t *before = data_.release();
    auto *after =
        static_cast<std::uint8_t *>(std::realloc(before, std::max<std::size_t>(bytes, 1)));
    data_.reset(after ? after : before);
    if (!after)
        throw std::bad_alloc();
    size_ = bytes;
}

void BufferLender::GiveBack::operator()(Buffer *buffer) const {
    const std::scoped_lock lock(lender->mutex_);
    lender->idle_.emplace_back(buffer);
    lender->given_back_.notify_all();
}

// A new buffer takes the place of an idle one, so there are never more buffers than borrowers.
BufferLender::Loan BufferLender::borrow(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    for (;; given_back_.wait(lock)) {
        std::ranges::sort(idle_, {}, &Buffer::size);
        if (const auto fit = std::ranges::lower_bound(idle_, bytes, {}, &Buffer::size);
            fit != idle_.end()) {
            Loan loan(fit->release(), {this});
            idle_.erase(fit);
            return loan;
        }
        while (!idle_.empty()) {
            free_one();
            if (bytes <= left_)
                break;
        }
        if (bytes <= left_)
            break;
    }
    idle_.reserve(count_ + 1); // Giving back cannot fail.
    auto buffer = std::make_unique<Buffer>();
    buffer->resize(bytes);
    left_ -= bytes;
    ++count_;
    return {buffer.release(), {this}};
}

void BufferLender::clear() {
    const std::scoped_lock lock(mutex_);
    while (!idle_.empty())
        free_one();
}

void BufferLender::free_one() {
    left_ += idle_.back()->size();
    --count_;
    idle_.pop_back();
}

} // namespace bw::cli
