#include "me_core/hints/hints.hpp"

#include "me_core/coding/search.hpp"
#include "me_core/hints/advise.h"
#include "me_core/hints/appraise.h"
#include "me_core/hints/borrow.h"
#include "me_core/hints/subpel.h"
#include "me_core/hints/weight.h"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <numeric>

namespace bw::me {
namespace {

const Plane &top_bits(const Pyramid &pyramid) {
    return pyramid.levels[0].luma;
}

CostModel model_at(Metric metric, int qp) {
    return cost_model(metric, lambda_of_qp(qp), 8);
}

// Fills in the slice's lists, and returns what their numbers stand for.
std::vector<WeightedPicture> number_references(const HintRequest &request, Slice &slice) {
    std::vector<WeightedPicture> distinct;
    for (int list = 0; list < 2; ++list) {
        for (const WeightedPicture &reference : request.lists[list]) {
            const auto number = std::ranges::find(distinct, reference) - distinct.begin();
            if (number == std::ssize(distinct))
                distinct.push_back(reference);
            slice.lists[list][slice.list_lengths[list]++] = static_cast<uint8_t>(number);
        }
    }
    return distinct;
}

// Fills in the slice's QPs, and returns their mean.
int describe_quantisation(Batch &batch, const HintRequest &request, Slice &slice) {
    slice.qp = request.qp;
    for (int qp = 0; qp < kQps; ++qp)
        slice.bit_costs[qp] = static_cast<uint16_t>(model_at(kSatd, qp).weight);
    if (!request.qp_offsets)
        return request.qp;
    const int blocks =
        divide_up(slice.layout.width, kQpBlockSize) * divide_up(slice.layout.height, kQpBlockSize);
    slice.qp_offsets = upload(batch, std::span(request.qp_offsets, blocks));
    const int sum = std::reduce(request.qp_offsets, request.qp_offsets + blocks, 0);
    return std::clamp(request.qp + sum / blocks, 0, kQps - 1);
}

// An engine with goal=motion has put its pictures' pyramids through a tone curve.
Pyramid coding_pyramid(Batch &batch, const Settings &settings, const Picture &picture) {
    return settings.goal == Goal::coding ? picture.pyramid()
                                         : build_coding_pyramid(batch, picture.luma());
}

Pyramid weighted_pyramid(Batch &batch, const Settings &settings, const WeightedPicture &reference) {
    use_picture(batch, reference.picture);
    const Pyramid plain = coding_pyramid(batch, settings, *reference.picture);
    if (reference.weight_change == 0 && reference.offset == 0)
        return plain;
    const Plane &source = top_bits(plain);
    const Plane target = allocate_plane(batch, source.width, source.height, 8);
    run(batch, WeightPass{{1, stored_side(source.height)},
                          source,
                          target,
                          (1 << kWeightShift) + reference.weight_change,
                          reference.offset});
    return build_coding_pyramid(batch, target);
}

// Where the whole pass would not fit a kernel's arguments, its references go one at a time.
template <class Pass>
void run_on_references(Batch &batch, const Pass &pass) {
    // The steps are those of the largest CUs, since they all come first.
    LaunchShape shape{.steps = int64_t{kTileSteps} * 4 * kTilesPerCtu};
    if (sizeof pass <= batch.queue().gpu_limits().pass_bytes)
        return run(batch, pass, shape);
    shape.pass_bytes = offsetof(Pass, references) + sizeof(Searched);
    Pass one = pass;
    one.grid.columns = ctu_count(pass.slice.layout);
    for (int i = 0; i < pass.grid.columns / one.grid.columns; ++i) {
        one.references[0] = pass.references[i];
        run(batch, one, shape);
    }
}

} // namespace

EncoderHints::EncoderHints(Batch batch, const Settings &settings, const HintRequest &request) {
    use_picture(batch, request.current);
    const Pyramid current = coding_pyramid(batch, settings, *request.current);
    slice_.current = top_bits(current);
    const Layout layout = slice_.layout =
        make_layout(slice_.current.width, slice_.current.height, 0);
    const int ctus = ctu_count(layout);
    const std::size_t slots = slot_count(layout);
    const std::size_t cus = std::size_t{kCusPerCtu} * ctus;
    const int mean_qp = describe_quantisation(batch, request, slice_);
    const std::vector<WeightedPicture> references = number_references(request, slice_);

    SubpelPass subpel{{ctus * static_cast<int>(references.size()), kCusPerCtu}, slice_};
    BorrowPass borrow{subpel.grid, slice_};
    const auto cu_hints = batch.allocate_shared(cus * sizeof(CuHint), Memory::device);
    AppraisePass appraise{.grid = {ctus, kCusPerCtu},
                          .slice = slice_,
                          .costs = batch.allocate<CuCosts>(cus),
                          .hints = cu_hints->data<CuHint>()};
    std::vector<std::shared_ptr<Buffer>> pu_hints;
    for (std::size_t i = 0; i < references.size(); ++i) {
        const Pyramid pyramid = weighted_pyramid(batch, settings, references[i]);
        auto *matches = batch.allocate<Match>(slots);
        search_cheapest(batch, settings.search,
                        {layout, slice_.current, top_bits(pyramid), model_at(kSad, mean_qp),
                         settings.range, nullptr, matches},
                        current, pyramid);
        pu_hints.push_back(batch.allocate_shared(slots * sizeof(PuHint), Memory::device));
        const Searched searched{top_bits(pyramid), matches, batch.allocate<PuHint>(slots),
                                pu_hints.back()->data<PuHint>(), batch.allocate<CuFit>(cus)};
        subpel.references[i] = borrow.references[i] = searched;
        appraise.pus[i] = searched.cheapest;
        appraise.fits[i] = searched.fits;
    }
    run_on_references(batch, subpel);
    run_on_references(batch, borrow);
    run(batch, appraise);
    run(batch,
        AdvisePass{appraise.grid, slice_, request.square_only, request.full_rdo, request.haste,
                   upload(batch, std::span(&kFittedPolicy, 1)), appraise.costs, appraise.hints});

    cus_ = download(batch, cu_hints, cus * sizeof(CuHint));
    for (const std::shared_ptr<Buffer> &table : pu_hints)
        pus_.push_back(download(batch, table, slots * sizeof(PuHint)));
    work_.start(std::move(batch));
}

const CuHint *EncoderHints::cu(int x, int y, int side) const {
    const bool is_cu_side = side >= kTileSize && side <= kCtuSize && (side & (side - 1)) == 0;
    if (!work_.is_ready() || !is_cu_side || ((x | y) & (side - 1)) != 0)
        return nullptr;
    const int index = cu_index_at(slice_.layout, x, y, side);
    return index < 0 ? nullptr : cus_->data<CuHint>() + index;
}

const PuHint *EncoderHints::pus(const CuHint &cu, int list, int place) const {
    if (list < 0 || list > 1 || place < 0 || place >= slice_.list_lengths[list])
        return nullptr;
    return pus_[slice_.lists[list][place]]->data<PuHint>() + cu.first_slot;
}

} // namespace bw::me
