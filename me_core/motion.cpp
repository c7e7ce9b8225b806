#include "me_core/motion.hpp"

#include "me_core/camera/camera.hpp"
#include "me_core/cut/cut.hpp"
#include "me_core/dense/dense.hpp"
#include "runtime/filter/stored.hpp"

#include <algorithm>

namespace bw::me {
namespace {

class StoredFlow {
public:
    StoredFlow(Batch &batch, const Flow &flow)
        : shape_(flow), vectors_(batch, flow.vectors, cells_of(flow)) {}

    Flow read(Batch &batch) const {
        Flow flow = shape_;
        flow.vectors = vectors_.read(batch);
        return flow;
    }

private:
    Flow shape_;
    Stored<Vector> vectors_;
};

class StoredDenseFlow {
public:
    StoredDenseFlow(Batch &batch, const TrustedFlow &cells)
        : flow_(batch, cells.flow), trust_(batch, cells.trust, cells_of(cells.flow)) {}

    TrustedFlow read(Batch &batch) const { return {flow_.read(batch), trust_.read(batch)}; }

private:
    StoredFlow flow_;
    Stored<Trust> trust_;
};

// Cuts are found on whole frames, so a field needs only what gives its brightness.
Image image_of(const Image &frame, Part part) {
    if (part == Part::frame)
        return frame;
    const int parity = part == Part::odd_rows ? 1 : 0;
    bw_image view = frame.view();
    view.height = field_of(frame.component(0), parity).height;
    view.format = frame.is_rgb() ? view.format : BW_FORMAT_GRAY;
    view.planes[Image::kAlpha] = nullptr;
    for (const int plane : frame.planes(Planes::luma)) {
        view.planes[plane] =
            static_cast<std::byte *>(view.planes[plane]) + parity * view.strides[plane];
        view.strides[plane] *= 2;
    }
    return Image(view);
}

int64_t key_of(const ViewPair &pair) {
    return key_of(pair.reference.frame.number, pair.reference.part);
}

FlowSearch search_of(Batch &batch, const ViewPair &pair) {
    return {picture_of(batch, pair.current).pyramid(), picture_of(batch, pair.reference).pyramid(),
            kDefaultRange};
}

std::vector<Motion> search_together(Batch &batch, Lockstep &steps,
                                    const std::vector<FlowSearch> &searches) {
    std::vector<Motion> motions(searches.size());
    steps.for_each(static_cast<int>(searches.size()),
                   [&](int index) { motions[index] = find_motion(batch, searches[index]); });
    return motions;
}

// The camera's points are measured anew at full size, so a large picture is searched at half of it.
CameraVectors search_for_camera(Batch &batch, const FlowSearch &search) {
    constexpr int kLeastHalvedSide = 360;
    const Plane &luma = search.current.levels[0].luma;
    if (std::min(luma.width, luma.height) < kLeastHalvedSide)
        return {find_motion(batch, search).flow};
    const auto halved = [](Pyramid pyramid) {
        std::shift_left(pyramid.levels.begin(), pyramid.levels.end(), 1);
        --pyramid.top;
        return pyramid;
    };
    const FlowSearch half{halved(search.current), halved(search.reference), search.range / 2};
    return {.flow = find_motion(batch, half).flow, .flow_level = 1};
}

} // namespace

const Picture &picture_of(Batch &batch, View view) {
    const Image &image = view.frame.read(batch);
    const auto picture = view.frame.pixels->cache.get<Picture>(key_of(0, view.part), [&] {
        return std::make_shared<Picture>(batch.sibling(), image_of(image, view.part), Goal::motion);
    });
    use_picture(batch, picture);
    return *picture;
}

void forget_pictures(const Frame &frame) {
    if (frame.pixels)
        frame.pixels->cache.forget<Picture>();
}

std::vector<Flow> flows_between(Batch &batch, std::span<const ViewPair> pairs) {
    std::vector<FlowSearch> searches;
    std::vector<std::size_t> places; // Of each pair's search, if it has one.
    for (const ViewPair &pair : pairs) {
        const FlowSearch search = search_of(batch, pair);
        places.push_back(searches.size());
        if (!pair.current.frame.pixels->cache.has<StoredFlow>(key_of(pair)))
            searches.push_back(search);
    }
    Lockstep steps(batch);
    const std::vector<Motion> motions = search_together(batch, steps, searches);
    steps.finish();

    std::vector<Flow> flows;
    flows.reserve(pairs.size());
    for (const ViewPair &pair : pairs) {
        const std::size_t place = places[flows.size()];
        const auto store = [&] { return std::make_shared<StoredFlow>(batch, motions[place].flow); };
        flows.push_back(
            pair.current.frame.pixels->cache.get<StoredFlow>(key_of(pair), store)->read(batch));
    }
    return flows;
}

std::array<TrustedFlow, 2> dense_flows_between(Batch &batch, ViewPair pair) {
    using BothWays = std::array<StoredDenseFlow, 2>;
    const std::vector searches{search_of(batch, pair),
                               search_of(batch, {pair.reference, pair.current})};
    const auto stored = pair.current.frame.pixels->cache.get<BothWays>(key_of(pair), [&] {
        Lockstep steps(batch);
        const std::vector<Motion> motions = search_together(batch, steps, searches);
        std::array<TrustedFlow, 2> cells{};
        steps.for_each(2, [&](int way) {
            cells[way] = refine_cells(batch, searches[way], motions[way], motions[1 - way].flow);
        });
        steps.finish();
        return std::make_shared<BothWays>(BothWays{{{batch, cells[0]}, {batch, cells[1]}}});
    });
    return {(*stored)[0].read(batch), (*stored)[1].read(batch)};
}

const Camera *camera_between(Batch &batch, ViewPair pair) {
    const auto find = [&] {
        const FlowSearch search = search_of(batch, pair);
        auto *camera = batch.allocate<Camera>(1);
        find_camera(batch, search.current, search.reference, search_for_camera(batch, search),
                    camera);
        return std::make_shared<Stored<Camera>>(batch, camera);
    };
    return pair.current.frame.cache->get<Stored<Camera>>(key_of(pair), find)->read(batch);
}

const int32_t *cut_score_between(Batch &batch, const Frame &current, const Frame &reference) {
    using CutScore = Stored<int32_t>;
    const auto find = [&] {
        auto *score = batch.allocate<int32_t>(1);
        score_cut(batch, picture_of(batch, {current}).thumbnail(),
                  picture_of(batch, {reference}).thumbnail(), score);
        return std::make_shared<CutScore>(batch, score);
    };
    return current.cache->get<CutScore>(reference.number, find)->read(batch);
}

} // namespace bw::me
