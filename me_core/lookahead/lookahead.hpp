// The motion searches of an encoder's lookahead, on pictures of half the size.
//
// Each picture that is added gets every cost that it completes: the searches between it and each
// of the pictures within reach before it, both ways, and the cost of each of those from both sides.
// All of one picture's searches share their launches.
#pragma once

#include "me_core/lookahead/halves.h"
#include "me_core/picture.hpp"
#include "runtime/awaited.hpp"

#include <deque>

namespace bw::me {

// Safe to use from any thread. Tables are in raster order.
class LookaheadCosts {
public:
    bool wait(bool block) { return work_.wait(block); }

    // Null until wait() has returned true, and beyond the pictures that were within reach.
    [[nodiscard]] const BlockCost *search(int distance, bool is_forward) const;
    [[nodiscard]] const uint32_t *between(int first, int middle) const;

private:
    friend class Lookahead;
    int reach_ = 0;
    std::size_t blocks_ = 0;
    std::shared_ptr<Buffer> searches_, between_;
    Awaited work_;
};

class Lookahead {
public:
    // With `is_weighted`, a block may take an earlier picture with a fade undone.
    Lookahead(std::shared_ptr<BufferPool> pool, int reach, bool is_weighted);

    // Queues the work and returns. Calls must take turns.
    std::unique_ptr<LookaheadCosts> add(const std::shared_ptr<const Picture> &picture);

private:
    // What later pictures need of one.
    struct Recent {
        std::shared_ptr<const Picture> picture;
        Plane halves;
        std::shared_ptr<Buffer> samples, exposure, searches;
    };

    [[nodiscard]] Recent take_in(Batch &batch, const std::shared_ptr<const Picture> &picture) const;
    void queue_costs(Batch &batch, const std::deque<Recent> &recent, LookaheadCosts &costs) const;

    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> queue_;
    int reach_;
    bool is_weighted_;
    std::deque<Recent> recent_; // The newest first.
};

} // namespace bw::me
