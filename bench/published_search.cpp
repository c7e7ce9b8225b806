#include "bench/published_search.hpp"

#include "bench/peers/cuda.hpp"
#include "opencl/launch.hpp"

#include <fmt/core.h>

namespace bw::opencl::sources {
extern const char *const published_search;
}

namespace bw::bench {

PublishedSearch::PublishedSearch(const std::shared_ptr<Device> &device, const Clip &clip)
    : backend_(device->backend()),
      ours_(device, clip, {"without a rate", "range=32:rate_weight=0"}) {
    ours_.run(0);
    matches_ = ours_.matches();
    const std::size_t cells = std::size_t{me::kCellsPerCtu} * me::ctu_count(ours_.pass(0).layout);
    keys_ = std::make_shared<BufferPool>(device)->acquire(Memory::device, cells * sizeof(uint64_t));
}

void PublishedSearch::run(PuSize size, int pair) const {
    const me::ExhaustivePass planes = ours_.pass(pair);
    const me::PublishedPass pass{planes.current, planes.reference, size.width, size.height,
                                 keys_.data<uint64_t>()};
    if (backend_ == Backend::opencl)
        opencl::kernel_queue(queue()).launch({opencl::sources::published_search,
                                              "",
                                              published_grid(&pass),
                                              {me::kPublishedThreads, 1}},
                                             pass);
    else if constexpr (BW_HAVE_CUDA)
        cuda_peers::queue_published_search(queue(), pass);
}

void PublishedSearch::check(PuSize size) const {
    const me::Layout layout = ours_.pass(0).layout;
    const int across = layout.ctu_columns * me::kCtuSize / size.width;
    std::vector<uint64_t> keys(std::size_t{1} * across * layout.ctu_rows * me::kCtuSize /
                               size.height);
    queue().fill(keys_.data(), 0, keys.size() * sizeof keys[0]);
    run(size, 0);
    queue().copy_bytes(keys.data(), keys_.data(), keys.size() * sizeof keys[0]);
    queue().finish();

    for (int i = 0; i < std::ssize(matches_); ++i) {
        const int ctu = i / layout.slots;
        const me::PredictionUnit unit = me::unit_at(layout, ctu % layout.ctu_columns,
                                                    ctu / layout.ctu_columns, i % layout.slots);
        const auto [x, y, width, height] = unit.area;
        if (!unit.exists || width != size.width || height != size.height)
            continue;
        const me::Match theirs =
            me::match_of_key(keys[y / height * across + x / width], me::kPublishedRange, {});
        if (theirs.cost != matches_[i].cost || !me::same_vector(theirs.vector, matches_[i].vector))
            throw std::runtime_error(fmt::format(
                "the published kernel differs on the {}x{} PU at ({}, {})", width, height, x, y));
    }
}

} // namespace bw::bench
