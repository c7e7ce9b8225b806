// Keeps the decoder's memory reusable, and under the caller's cap.
#pragma once

#include "jpeg_gpu/frame.h"

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace bw::jpeg {

// Rounds up to one of four sizes an octave, since a pool reuses only buffers of equal size.
constexpr std::size_t size_class(std::size_t bytes) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 4, 4096);
    return (bytes + step - 1) / step * step;
}

inline std::size_t coefficient_bytes(const Frame &frame, int mcu_rows) {
    return coefficients_per_mcu_row(&frame) * mcu_rows * sizeof(int16_t);
}

// A count of bytes, which work reserves before it allocates them. Safe to use from any thread.
class MemoryBudget {
    struct Release {
        std::size_t bytes;
        void operator()(MemoryBudget *budget) const;
    };

public:
    using Reservation = std::unique_ptr<MemoryBudget, Release>;

    explicit MemoryBudget(std::size_t bytes) : total_(bytes), left_(bytes) {}

    [[nodiscard]] std::size_t total() const { return total_; }
    // Blocks until `bytes` <= total() are free. While holding a reservation, use try_reserve().
    [[nodiscard]] Reservation reserve(std::size_t bytes);
    [[nodiscard]] Reservation try_reserve(std::size_t bytes);

private:
    std::size_t total_, left_;
    std::mutex mutex_;
    std::condition_variable released_;
};

} // namespace bw::jpeg
