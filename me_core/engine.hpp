// Motion estimation on one device with one set of options. Calls must take turns, unless they say
// otherwise.
#pragma once

#include "me_core/dense/pairs.hpp"
#include "me_core/hints/hints.hpp"
#include "me_core/plan.hpp"

#include <optional>

namespace bw::me {

class Engine {
public:
    Engine(const Settings &settings, std::shared_ptr<BufferPool> pool);

    [[nodiscard]] const Settings &settings() const { return settings_; }
    [[nodiscard]] const std::shared_ptr<BufferPool> &pool() const { return pool_; }

    // Gives the fields of searches from now on a dense flow with at least this detail, if the
    // options allow one.
    void want_dense_flow(int step);

    // Queues the upload and returns. `pool` is one of the same device, or null for the engine's.
    std::shared_ptr<const Picture> prepare(const Image &image,
                                           const std::shared_ptr<BufferPool> &pool = nullptr);

    // Blocks. Throws unless the search is one that Search allows.
    Field search(Search search);

    // As PairFlow::find().
    void find_flow(std::span<const ImagePair> pairs, FlowPlanes target);

    // Queues the work and returns. Any thread may call it at any time.
    std::unique_ptr<EncoderHints> request_hints(const HintRequest &request);

private:
    void check(const Search &search) const;

    Settings settings_;
    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> uploads_, searches_;
    // Requests take these in rotation, so that one need not wait for the one before it.
    struct HintQueue {
        std::shared_ptr<Queue> queue;
        std::mutex turn; // So that the failure of a launch reaches the request that made it.
    };
    std::array<HintQueue, 3> hint_queues_;
    std::atomic<std::size_t> hint_requests_ = 0;
    std::optional<PairFlow> pair_flow_; // Made at its first use.
};

} // namespace bw::me
