// How `blockwarp jpeg` keeps its decoder, its files and their pixels within max_memory together.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <vector>

namespace bw::cli {

constexpr std::size_t kMegabyte = 1'000'000; // As max_memory counts them.

// The shares of max_memory while several files are in flight, in bytes. A file that exceeds a share
// is converted alone, and may then use the total.
struct MemoryShares {
    explicit MemoryShares(int max_memory);

    // Limits the freed memory that malloc keeps for `threads` to what the shares leave over.
    void limit_heap(std::size_t threads) const;

    std::size_t total, decoder, files, pixels;
};

// Uninitialised bytes. They grow by realloc(), which need not hold the old and new block at once.
class Buffer {
public:
    [[nodiscard]] std::uint8_t *data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    void resize(std::size_t bytes);

private:
    struct Free {
        void operator()(std::uint8_t *data) const { std::free(data); }
    };
    std::unique_ptr<std::uint8_t, Free> data_;
    std::size_t size_ = 0;
};

// Lends buffers to any number of threads, and never holds more than `most_bytes`, lent or not.
class BufferLender {
    struct GiveBack {
        BufferLender *lender;
        void operator()(Buffer *buffer) const;
    };

public:
    using Loan = std::unique_ptr<Buffer, GiveBack>;

    explicit BufferLender(std::size_t most_bytes) : left_(most_bytes) {}

    // A buffer of at least `bytes` <= `most_bytes`. May wait for others to give theirs back.
    [[nodiscard]] Loan borrow(std::size_t bytes);
    // Frees the buffers that are not lent.
    void clear();

private:
    void free_one();

    std::mutex mutex_;
    std::condition_variable given_back_;
    std::vector<std::unique_ptr<Buffer>> idle_;
    std::size_t count_ = 0; // Idle or not.
    std::size_t left_;
};

} // namespace bw::cli
