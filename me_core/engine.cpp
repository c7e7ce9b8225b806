#include "me_core/engine.hpp"

#include "base/fail.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>

namespace bw::me {

Engine::Engine(const Settings &settings, std::shared_ptr<BufferPool> pool)
    : settings_(settings),
      pool_(std::move(pool)),
      uploads_(pool_->device().make_queue()),
      searches_(pool_->device().make_queue()) {
    for (HintQueue &lane : hint_queues_)
        lane.queue = pool_->device().make_queue();
}

void Engine::want_dense_flow(int step) {
    if (settings_.dense != Dense::never &&
        (settings_.dense_step == 0 || step < settings_.dense_step))
        settings_.dense_step = step;
}

std::shared_ptr<const Picture> Engine::prepare(const Image &image,
                                               const std::shared_ptr<BufferPool> &pool) {
    return std::make_shared<Picture>(batch_for(image, pool ? pool : pool_, uploads_), image,
                                     settings_.goal);
}

Field Engine::search(Search search) {
    check(search);
    Batch batch(pool_, searches_);
    Field field = queue_search(batch, settings_, std::move(search));
    batch.seal();
    batch.wait();
    read_results(field);
    return field;
}

void Engine::find_flow(std::span<const ImagePair> pairs, FlowPlanes target) {
    if (!pair_flow_)
        pair_flow_.emplace(settings_, pool_->shared_device());
    pair_flow_->find(pairs, target);
}

std::unique_ptr<EncoderHints> Engine::request_hints(const HintRequest &request) {
    for (const auto &list : request.lists)
        for (const WeightedPicture &reference : list)
            check_comparable(pool_->device(), *request.current, *reference.picture);
    HintQueue &lane = hint_queues_[hint_requests_++ % hint_queues_.size()];
    std::unique_lock turn(lane.turn, std::defer_lock);
    if (!pool_->device().is_host())
        turn.lock();
    Batch batch(pool_, lane.queue);
    return std::make_unique<EncoderHints>(std::move(batch), settings_, request);
}

void Engine::check(const Search &search) const {
    for (const Reference &reference : search.references) {
        check_comparable(pool_->device(), *search.current, *reference.picture);
        if (reference.distance == 0 ||
            std::ranges::count(search.references, reference.distance, &Reference::distance) > 1)
            fail(BW_ERROR_ARGUMENT, "distance {}: distances must be distinct and not 0",
                 reference.distance);
        const auto same_way = [&](const Reference &other) {
            return (other.distance > 0) == (reference.distance > 0);
        };
        if (std::ranges::count_if(search.references, same_way) > kMaxReferences / 2)
            fail(BW_ERROR_ARGUMENT, "a search takes at most {} references in each direction",
                 kMaxReferences / 2);
    }
    if (search.leave_on_device && pool_->device().backend() != Backend::cuda)
        fail(BW_ERROR_ARGUMENT, "results in CUDA memory need backend=cuda");
}

} // namespace bw::me
