#include "me_core/dense/pairs.hpp"

#include "base/fail.hpp"
#include "me_core/cut/cut.hpp"
#include "me_core/dense/dense.hpp"
#include "me_core/dense/quantise.h"
#include "me_core/picture.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace bw::me {
namespace {

// The pairs of a group share their pictures' pyramids, and on CUDA their launches. So many pixels
// fill a large GPU, and take about 25 bytes each.
constexpr std::size_t kGroupPixels = 16 << 20;
constexpr std::size_t kMostPairs = 128;
// A caller whose stream falls this many groups behind is made to wait.
constexpr std::size_t kMostInFlight = 64;

std::size_t area_of(const Image &image) {
    return std::size_t{1} * image.width() * image.height();
}

FlowPlanes planes_of_pair(FlowPlanes planes, std::size_t pair, std::size_t area) {
    return {planes.vectors + 2 * pair * area,
            planes.confidence ? planes.confidence + pair * area : nullptr};
}

// The picture in 16 bits.
Image quantised(Batch &batch, const Image &floats, uint32_t *fault) {
    bw_image view = floats.view();
    if (view.format != BW_FORMAT_GRAY)
        view.format = BW_FORMAT_RGB_PLANAR;
    view.bit_depth = 16;
    view.planes[Image::kAlpha] = nullptr;
    QuantisePass pass{.grid = {divide_up(view.width, kQuantiseRun), view.height},
                      .component_count = floats.component_count(),
                      .fault = fault};
    for (int index = 0; index < pass.component_count; ++index) {
        view.planes[index] = batch.allocate<uint16_t>(area_of(floats));
        view.strides[index] = std::ptrdiff_t{2} * view.width;
    }
    const Image words(view);
    for (int index = 0; index < pass.component_count; ++index) {
        pass.source[index] = floats.component(index);
        pass.target[index] = words.component(index);
    }
    run(batch, pass);
    return words;
}

// The work on one group of pairs. Each step is a plan for Lockstep.
class Group {
public:
    Group(Batch &batch, std::span<const ImagePair> pairs, int range) : range_(range) {
        std::map<std::array<std::intptr_t, 6>, int> indices; // By the places of the planes.
        for (const ImagePair &pair : pairs) {
            for (const Image *image : {&pair.current, &pair.reference}) {
                const auto [found, is_new] = indices.emplace(place_of(*image), picture_count());
                if (is_new)
                    pictures_.push_back({*image});
                searches_.push_back({found->second});
            }
        }
        if (pairs[0].current.has_floats()) {
            auto *faults = batch.allocate<uint32_t>(2 * kMostPairs);
            batch.queue().fill(faults, 0, 2 * kMostPairs * sizeof *faults);
            for (Input &picture : pictures_)
                picture.fault = faults++;
        }
    }

    [[nodiscard]] int picture_count() const { return static_cast<int>(pictures_.size()); }

    void prepare(Batch &batch, int index, bool for_cuts) {
        Input &input = pictures_[index];
        const Image image =
            input.fault
                ? quantised(batch, make_readable(batch, input.image, Planes::luma), input.fault)
                : input.image;
        input.planes = make_planes(batch, image, Goal::motion, {.cuts = for_cuts});
    }

    // Search 2n is pair n's, and search 2n + 1 is its way back.
    void search(Batch &batch, int index, int at_once) {
        FlowSearch search = search_of(index);
        search.in_lockstep = batch.lockstep() ? at_once : 1;
        searches_[index].motion = find_motion(batch, search);
    }

    void finish(Batch &batch, int pair, FlowPlanes target, int cut_threshold) const {
        const int forward = 2 * pair;
        const Input &current = current_of(forward);
        const Input &reference = current_of(forward + 1);
        auto *cut_score = batch.allocate<int32_t>(1);
        if (target.confidence)
            score_cut(batch, current.planes.thumbnail, reference.planes.thumbnail, cut_score);
        upsample_cells(batch, current.planes.pyramid,
                       refine_cells(batch, search_of(forward), searches_[forward].motion,
                                    searches_[forward + 1].motion.flow),
                       {.step = 1,
                        .vectors = target.vectors,
                        .confidence = target.confidence,
                        .cut_score = cut_score,
                        .cut_threshold = cut_threshold,
                        .faults = {current.fault, reference.fault}});
    }

private:
    struct Input {
        Image image;
        uint32_t *fault = nullptr; // For floats.
        PicturePlanes planes{};
    };
    struct OneWay {
        int current; // An index of `pictures_`.
        Motion motion{};
    };

    static std::array<std::intptr_t, 6> place_of(const Image &image) {
        std::array<std::intptr_t, 6> place{};
        for (const int plane : image.planes(Planes::colours)) {
            place[plane] = reinterpret_cast<std::intptr_t>(image.view().planes[plane]);
            place[plane + 3] = image.view().strides[plane];
        }
        return place;
    }

    [[nodiscard]] const Input &current_of(int search) const {
        return pictures_[searches_[search].current];
    }
    [[nodiscard]] FlowSearch search_of(int index) const {
        return {current_of(index).planes.pyramid, current_of(index ^ 1).planes.pyramid, range_};
    }

    int range_;
    std::vector<Input> pictures_;
    std::vector<OneWay> searches_;
};

void check_alike(const Image &first, const Image &other) {
    if (!other.has_layout_of(first))
        fail(BW_ERROR_ARGUMENT, "one picture is {}, but another is {}", first.describe(),
             other.describe());
    if (other.memory() != first.memory())
        fail(BW_ERROR_ARGUMENT, "the pictures are in different kinds of memory");
    if (other.memory() == BW_MEMORY_CUDA && other.view().cuda_stream != first.view().cuda_stream)
        fail(BW_ERROR_ARGUMENT, "the pictures name different CUDA streams");
    if (other.has_floats() && !other.is_rgb() && other.component_count() > 1)
        fail(BW_ERROR_ARGUMENT, "a picture is {}: floats must be gray or RGB", other.describe());
}

} // namespace

PairFlow::PairFlow(const Settings &settings, std::shared_ptr<Device> device)
    : range_(settings.range),
      cut_threshold_(least_cut_score(settings.cut_threshold)),
      pool_(std::make_shared<BufferPool>(std::move(device))),
      queue_(pool_->device().make_queue()) {}

void PairFlow::find(std::span<const ImagePair> pairs, FlowPlanes target) {
    if (pairs.empty())
        return;
    for (const ImagePair &pair : pairs) {
        check_alike(pairs[0].current, pair.current);
        check_alike(pairs[0].current, pair.reference);
    }
    // A kernel that touches memory which it cannot reach would ruin the caller's context.
    for (const void *data : std::initializer_list<const void *>{pairs[0].reference.view().planes[0],
                                                                target.vectors, target.confidence})
        if (data && pairs[0].current.memory() == BW_MEMORY_CUDA)
            std::ignore = pool_->device().borrow_queue(nullptr, data);
    const std::size_t area = area_of(pairs[0].current);
    const std::size_t most = std::clamp<std::size_t>(kGroupPixels / area, 1, kMostPairs);
    for (std::size_t first = 0; first < pairs.size(); first += most)
        find_group(pairs.subspan(first, std::min(most, pairs.size() - first)),
                   planes_of_pair(target, first, area));
}

void PairFlow::find_group(std::span<const ImagePair> pairs, FlowPlanes target) {
    const Image &first = pairs[0].current;
    const std::size_t area = area_of(first);
    const int count = static_cast<int>(pairs.size());
    make_room(in_flight_, kMostInFlight);
    Batch batch = batch_for(first, pool_, queue_);
    if (!in_flight_.empty())
        batch.follow(in_flight_.back());

    const bool downloads = !is_within_reach(batch, first);
    const FlowPlanes planes =
        downloads ? FlowPlanes{batch.allocate<float>(2 * count * area),
                               target.confidence ? batch.allocate<float>(count * area) : nullptr}
                  : target;

    Group group(batch, pairs, range_);
    Lockstep steps(batch);
    steps.for_each(group.picture_count(),
                   [&](int index) { group.prepare(batch, index, target.confidence != nullptr); });
    // A CPU is done with a pair at once, and is quickest if the next one reuses the same memory.
    const int at_once = batch.device().is_host() ? 1 : count;
    for (int start = 0; start < count; start += at_once) {
        std::optional<Batch> own;
        Batch &work = batch.device().is_host() ? own.emplace(batch.sibling()) : batch;
        steps.for_each(2 * at_once,
                       [&](int index) { group.search(work, 2 * start + index, 2 * at_once); });
        steps.for_each(at_once, [&](int index) {
            group.finish(work, start + index, planes_of_pair(planes, start + index, area),
                         cut_threshold_);
        });
    }
    steps.finish();

    if (downloads) {
        batch.queue().copy_bytes(target.vectors, planes.vectors, 2 * count * area * sizeof(float));
        if (target.confidence)
            batch.queue().copy_bytes(target.confidence, planes.confidence,
                                     count * area * sizeof(float));
    }
    batch.seal();
    if (first.memory() != BW_MEMORY_CUDA) {
        batch.wait();
        return;
    }
    in_flight_.push_back(std::move(batch));
    in_flight_.back().release_scratch();
}

} // namespace bw::me
