#include "me_core/motion.hpp"

#include "me_core/camera/camera.hpp"
#include "me_core/cut/cut.hpp"
#include "me_core/flow/search.hpp"
#include "me_core/picture.hpp"

namespace bw::me {
namespace {

// A result in a buffer of its own, so that it outlives the batch that made it, and that batch's
// scratch memory.
template <class T>
class Stored {
public:
    // Queues a copy of `values`.
    Stored(Batch &batch, const T *values, std::size_t count = 1)
        : buffer_(batch.allocate_shared(count * sizeof(T), Memory::device)),
          ready_(batch.device().make_event()) {
        batch.queue().copy_bytes(buffer_->data(), values, count * sizeof(T));
        batch.queue().record(*ready_);
    }

    T *read(Batch &batch) const {
        batch.keep(buffer_);
        batch.queue().follow(*ready_);
        return buffer_->data<T>();
    }

private:
    std::shared_ptr<Buffer> buffer_;
    std::unique_ptr<Event> ready_;
};

struct StoredFlow {
    Flow shape; // Without vectors.
    Stored<Vector> vectors;
};

const Picture &picture_of(Batch &batch, const Frame &frame) {
    const Image &image = frame.read(batch);
    const auto picture = frame.pixels->cache.get<Picture>(
        0, [&] { return std::make_shared<Picture>(batch.sibling(), image, Goal::motion); });
    use_picture(batch, picture);
    return *picture;
}

} // namespace

Flow flow_between(Batch &batch, const Frame &current, const Frame &reference) {
    const Picture &ours = picture_of(batch, current);
    const auto stored = current.pixels->cache.get<StoredFlow>(reference.number, [&] {
        Flow flow = find_motion(batch, {ours.pyramid(), picture_of(batch, reference).pyramid(),
                                        kDefaultRange})
                        .flow;
        Stored<Vector> vectors(batch, std::exchange(flow.vectors, nullptr),
                               std::size_t{1} * flow.columns * flow.rows);
        return std::make_shared<StoredFlow>(StoredFlow{flow, std::move(vectors)});
    });
    Flow flow = stored->shape;
    flow.vectors = stored->vectors.read(batch);
    return flow;
}

const Camera *camera_between(Batch &batch, const Frame &current, const Frame &reference) {
    const auto find = [&] {
        auto *camera = batch.allocate<Camera>(1);
        find_camera(batch,
                    {.current = picture_of(batch, current).pyramid().levels[0].luma,
                     .reference = picture_of(batch, reference).pyramid().levels[0].luma,
                     .flow = flow_between(batch, current, reference)},
                    camera);
        return std::make_shared<Stored<Camera>>(batch, camera);
    };
    return current.cache->get<Stored<Camera>>(reference.number, find)->read(batch);
}

const int32_t *cut_score_between(Batch &batch, const Frame &current, const Frame &reference) {
    using CutScore = Stored<int32_t>;
    const auto find = [&] {
        auto *score = batch.allocate<int32_t>(1);
        score_cut(batch, picture_of(batch, current).thumbnail(),
                  picture_of(batch, reference).thumbnail(), score);
        return std::make_shared<CutScore>(batch, score);
    };
    return current.cache->get<CutScore>(reference.number, find)->read(batch);
}

} // namespace bw::me
