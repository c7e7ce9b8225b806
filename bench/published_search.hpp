// The published kernel, on planes that are already on its device: CUDA's or OpenCL's.
#pragma once

#include "bench/bare_search.hpp"
#include "runtime/buffer_pool.hpp"

namespace bw::bench {

struct PuSize {
    int width, height;
};

// clang-format off
constexpr std::array kPublishedSizes = std::to_array<PuSize>({
    {4, 8}, {8, 4}, {8, 8}, {8, 16}, {16, 8}, {16, 16},
    {16, 32}, {32, 16}, {32, 32}, {32, 64}, {64, 32}, {64, 64}});
// clang-format on

class PublishedSearch {
public:
    PublishedSearch(const std::shared_ptr<Device> &device, const Clip &clip);

    // Only queues it.
    void run(PuSize size, int pair) const;
    // Runs it on the first pair, and throws unless each PU has the match that our search found.
    void check(PuSize size) const;

    [[nodiscard]] Queue &queue() const { return ours_.queue(); }

private:
    Backend backend_;
    BareSearch ours_;
    std::vector<me::Match> matches_;
    Buffer keys_;
};

} // namespace bw::bench
