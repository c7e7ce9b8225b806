#include "me_core/stream.hpp"

namespace bw::me {

Stream::Stream(Engine &engine)
    : engine_(engine), window_(engine.settings().references), pipeline_(engine.pool(), 1) {}

bool Stream::send(const Image &image, double time) {
    if (!failure_.is_set() && end_.lift(is_empty()))
        window_.clear();
    failure_.run([&] { submit_what_is_ready(); });
    if (pipeline_.full())
        return false;
    pace_for(image);
    window_.push({engine_.prepare(image, picture_pools_[next_number_ % picture_pools_.size()]),
                  next_number_, time});
    ++next_number_;
    failure_.run([&] { submit_what_is_ready(); });
    return true;
}

void Stream::end() {
    failure_.run([&] { end_.set(); });
}

void Stream::wait() {
    failure_.run([&] {
        submit_what_is_ready();
        pipeline_.wait();
    });
}

std::optional<Field> Stream::receive() {
    return failure_.run([&]() -> std::optional<Field> {
        submit_what_is_ready();
        if (is_drained())
            window_.clear();
        if (!pipeline_.is_due(end_.is_set()))
            return std::nullopt;
        Field field = pipeline_.collect();
        read_results(field);
        return field;
    });
}

void Stream::pace_for(const Image &image) {
    const std::shared_ptr<BufferPool> &shared = engine_.pool();
    const Pacing pacing = choose_pacing(engine_.settings(), shared->device().backend(), image);
    if (pacing == pacing_)
        return;
    // Once a stream uses the shared pool, it keeps using it. A pool frees stale buffers only when
    // it allocates, so an abandoned pool would keep its memory.
    const bool shares =
        pacing.own_slots == 0 || (!search_pools_.empty() && search_pools_.front() == shared);
    for (Pipeline<Field>::Pools *pools : {&picture_pools_, &search_pools_}) {
        if (shares)
            pools->assign(pacing.depth, shared);
        while (!shares && std::ssize(*pools) < pacing.own_slots)
            pools->push_back(std::make_shared<BufferPool>(shared->shared_device()));
    }
    pipeline_.reshape(pacing.depth, search_pools_);
    pacing_ = pacing;
}

void Stream::submit_what_is_ready() {
    for (; !pipeline_.full() && window_.is_ready(end_.is_set()); window_.advance())
        pipeline_.submit([&](Batch &batch) { return queue_field(batch, window_.window()); });
}

Field Stream::queue_field(Batch &batch, const Window<Frame> &frames) const {
    const Settings &settings = engine_.settings();
    Search search{.current = frames[0].picture,
                  .summary_direction = settings.references.earlier > 0 ? -1 : 1,
                  .all_pus = settings.all_pus};
    for (int distance = frames.first(); distance <= frames.last(); ++distance)
        if (distance != 0)
            search.references.push_back({frames[distance].picture, distance});
    Field field = queue_search(batch, settings, std::move(search));
    field.frame = frames[0].number;
    field.time = frames[0].time;
    return field;
}

} // namespace bw::me
