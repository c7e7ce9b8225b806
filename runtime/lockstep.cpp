#include "runtime/lockstep.hpp"

#include "base/error.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <bit>

namespace bw {
namespace {

constexpr std::size_t kAlignment = 256; // As that of a buffer of its own.

std::size_t aligned(std::size_t bytes) {
    return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

void require_alike(bool are_alike) {
    if (!are_alike)
        throw Error(BW_ERROR_INTERNAL, "plans that run in lockstep differ");
}

} // namespace

Lockstep::~Lockstep() {
    batch_.lockstep_ = nullptr;
}

void Lockstep::for_each(int count, const std::function<void(int)> &plan) {
    const std::size_t first_step = steps_.size();
    allocations_.clear();
    count_ = count;
    batch_.lockstep_ = batch_.device().backend() == Backend::cuda ? this : nullptr;
    for (plan_ = 0; plan_ < count; ++plan_) {
        next_step_ = first_step;
        next_allocation_ = 0;
        plan(plan_);
        require_alike(next_step_ == steps_.size());
    }
    batch_.lockstep_ = nullptr;
}

void Lockstep::hold(Launch launch, std::span<const std::byte> pass) {
    if (plan_ == 0) {
        steps_.push_back({launch, table_.size(), count_});
        table_.resize(table_.size() + aligned(count_ * pass.size()));
    }
    require_alike(next_step_ < steps_.size() && steps_[next_step_].launch == launch);
    std::ranges::copy(pass, &table_[steps_[next_step_++].offset + plan_ * pass.size()]);
}

// Sizes are rounded to few values, so that the pool can serve runs of any length.
void *Lockstep::allocate(std::size_t bytes, Memory memory) {
    if (plan_ == 0) {
        const std::size_t total = aligned(bytes) * std::bit_ceil(static_cast<unsigned>(count_));
        allocations_.push_back(
            {static_cast<std::byte *>(batch_.allocate_own(total, memory)), aligned(bytes)});
    }
    require_alike(next_allocation_ < allocations_.size() &&
                  allocations_[next_allocation_].bytes_each == aligned(bytes));
    return allocations_[next_allocation_++].data + plan_ * aligned(bytes);
}

void Lockstep::finish() {
    const bool needs_table = std::ranges::any_of(steps_, [](auto &step) { return step.count > 1; });
    const std::byte *on_device =
        needs_table ? upload<std::byte>(batch_, table_, std::bit_ceil(table_.size())) : nullptr;
    for (const Step &step : steps_)
        step.launch(batch_.queue(), &table_[step.offset],
                    on_device && step.count > 1 ? on_device + step.offset : nullptr, step.count);
    steps_.clear();
    table_.clear();
}

} // namespace bw
