// Runs several plans as one, so that small pictures fill a GPU and share the cost of each launch.
//
// The plans must do the same things to different memory: the same passes on the same grids, and
// allocations of the same sizes. On CUDA their passes are held back, and then go to the device as
// one table. Each must be a BW_LOCKSTEP_PASS. It is launched once for all plans, and each block of
// threads reads its own plan's entry. On other back ends the plans simply run in turn.
#pragma once

#include "runtime/batch.hpp"

#include <functional>
#include <span>

namespace bw {

class Lockstep : public Immovable {
public:
    explicit Lockstep(Batch &batch) : batch_(batch) {}
    ~Lockstep() override;

    // Calls plan(0) to plan(count - 1). They may use what the plans of earlier calls have made.
    // What they queue apart from passes, such as an upload, goes ahead of all the passes.
    void for_each(int count, const std::function<void(int)> &plan);

    // Queues the passes that were held back.
    void finish();

    // The rest is for Batch and run().

    // `passes` are those of all the plans on the host, and `table` is their copy on the device.
    using Launch = void (*)(Queue &, const void *passes, const void *table, int count);
    void hold(Launch launch, std::span<const std::byte> pass);
    [[nodiscard]] void *allocate(std::size_t bytes, Memory memory);

private:
    struct Step {
        Launch launch;
        std::size_t offset; // In the table.
        int count;
    };
    // The first plan allocates for all of them.
    struct Allocation {
        std::byte *data;
        std::size_t bytes_each;
    };

    Batch &batch_;
    std::vector<std::byte> table_;
    std::vector<Step> steps_;
    std::vector<Allocation> allocations_;
    int count_ = 0, plan_ = 0;
    std::size_t next_step_ = 0, next_allocation_ = 0;
};

} // namespace bw
