#include "jpeg_gpu/memory.hpp"

namespace bw::jpeg {

void MemoryBudget::Release::operator()(MemoryBudget *budget) const {
    const std::scoped_lock lock(budget->mutex_);
    budget->left_ += bytes;
    budget->released_.notify_all();
}

MemoryBudget::Reservation MemoryBudget::reserve(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [&] { return bytes <= left_; });
    left_ -= bytes;
    return {this, Release{bytes}};
}

MemoryBudget::Reservation MemoryBudget::try_reserve(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > left_)
        return {};
    left_ -= bytes;
    return {this, Release{bytes}};
}

} // namespace bw::jpeg
