#include "me_core/plan.hpp"

#include "me_core/camera/camera.hpp"
#include "me_core/coding/search.hpp"
#include "me_core/cut/cut.hpp"
#include "me_core/dense/dense.hpp"
#include "me_core/passes/measure.h"
#include "me_core/passes/pack.h"
#include "me_core/passes/pick_references.h"
#include "me_core/passes/refine.h"
#include "me_core/passes/spread.h"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bw::me {
namespace {

class Plan {
public:
    Plan(Batch &batch, const Settings &settings, const Search &search)
        : batch_(batch),
          settings_(settings),
          search_(search),
          current_(*search.current),
          layout_(make_layout(current_.luma().width, current_.luma().height, settings.block)),
          model_(cost_model(settings, current_.luma().depth)) {}

    void queue(Field &field) {
        for (int index = 0; const Reference &reference : search_.references)
            add_reference(index++, reference);
        choose_partition();
        for (int direction = 0; direction < tables_.directions && !costs_are_final(); ++direction)
            finish(direction);
        pack(field);
        for (int direction = 0; direction < tables_.directions && wants_dense_flow(); ++direction)
            add_dense_flow(tables_.first[direction], field);
    }

private:
    [[nodiscard]] const Picture &picture(int index) const {
        return *search_.references[index].picture;
    }
    [[nodiscard]] int ctus() const { return ctu_count(layout_); }
    [[nodiscard]] Grid ctu_grid() const { return {layout_.ctu_columns, layout_.ctu_rows}; }
    [[nodiscard]] Grid group_grid(int blocks_each) const {
        return {divide_up(most_listed(layout_, search_.all_pus), blocks_each), ctus()};
    }
    // A row of that grid shares out one CTU's tiles, so the fewer its groups, the larger they are.
    [[nodiscard]] static LaunchShape group_shape(Grid grid, int trials) {
        return {.steps = int64_t{kTileSteps} *
                         (4 + trials * kTilesPerCtu / (kMaxTeamSize * grid.columns))};
    }

    // Whether the exhaustive pass's costs need no refinement.
    [[nodiscard]] bool costs_are_final() const {
        return settings_.search == SearchMethod::full && settings_.goal == Goal::coding &&
               settings_.subpel == 1;
    }

    [[nodiscard]] bool wants_dense_flow() const {
        return settings_.dense_step > 0 && !search_.leave_on_device;
    }

    void add_reference(int index, const Reference &reference) {
        if (index == 0 || (reference.distance > 0) != (tables_.distances[index - 1] > 0))
            ++tables_.directions;
        tables_.first[tables_.directions] = index + 1;
        tables_.distances[index] = static_cast<int16_t>(reference.distance);
        tables_.matches[index] = batch_.allocate<Match>(slot_count(layout_));
        if (reference.predictors)
            predictors_[index] = reinterpret_cast<const Vector *>(
                upload(batch_, std::span(reference.predictors, ctus())));
        find_matches(index, predictors_[index], tables_.matches[index]);
    }

    // Gives every PU a vector, and a cost that the partition can be chosen by.
    void find_matches(int index, const Vector *predictors, Match *matches) {
        const Picture &reference = picture(index);
        if (settings_.goal == Goal::motion) {
            motions_[index] = follow_motion(reference, predictors, matches);
            return;
        }
        search_cheapest(batch_, settings_.search,
                        {layout_, current_.luma(), reference.luma(), model_, settings_.range,
                         predictors, matches},
                        current_.pyramid(), reference.pyramid());
    }

    Motion follow_motion(const Picture &reference, const Vector *predictors, Match *matches) {
        FlowSearch flow{current_.pyramid(), reference.pyramid(), settings_.range};
        if (settings_.search == SearchMethod::full) {
            const Layout tiles = make_layout(layout_.width, layout_.height, kTileSize);
            auto *seeds = batch_.allocate<Match>(slot_count(tiles));
            run(batch_, ExhaustivePass{tiles, current_.luma(), reference.luma(), model_,
                                       settings_.range, predictors, seeds});
            flow.seeds = seeds;
        }
        const auto earlier = std::ranges::count_if(
            search_.references, [](const Reference &other) { return other.distance < 0; });
        const bool has_other_references =
            earlier > 1 || std::ssize(search_.references) - earlier > 1;
        const Motion motion = find_motion(batch_, flow);
        tabulate_flow(batch_, flow, motion.flow,
                      {layout_, settings_.subpel, has_other_references, matches});
        return motion;
    }

    void choose_partition() {
        partitions_ = batch_.allocate<Partition>(ctus());
        run(batch_, PartitionPass{ctu_grid(), layout_, tables_, search_.all_pus, partitions_});
    }

    // Refines the chosen blocks, picks their references, and costs every listed block against
    // the neighbours that will be reported beside it.
    void finish(int direction) {
        const int first = tables_.first[direction];
        const int last = tables_.first[direction + 1];
        auto *cell_vectors = batch_.allocate<Vector>(std::size_t{1} * ctus() * kCellsPerCtu);
        const auto blocks = [&](int index) {
            return ListedMatches{layout_,      current_.luma(),   picture(index).luma(),
                                 model_,       partitions_,       tables_.matches[index],
                                 cell_vectors, predictors_[index]};
        };
        for (int index = first; index < last && settings_.goal == Goal::coding; ++index)
            refine(blocks(index));
        if (last - first > 1) {
            auto *picked = batch_.allocate<uint8_t>(slot_count(layout_));
            run(batch_, PickReferencesPass{{1, ctus()}, layout_.slots, tables_, direction, picked});
            tables_.picked[direction] = picked;
        }
        run(batch_, SpreadPass{ctu_grid(), layout_, partitions_, tables_, direction, cell_vectors});
        const Grid groups = group_grid(kMeasuredAtOnce);
        for (int index = first; index < last; ++index)
            run(batch_, MeasurePass{groups, blocks(index)}, group_shape(groups, 1));
    }

    // The first round's predictors are whole pixels. The second has refined ones.
    void refine(const ListedMatches &blocks) {
        const MatchTables alone{.matches = {blocks.matches}, .directions = 1, .first = {0, 1}};
        const int finest = 4 / settings_.subpel;
        const int coarsest = settings_.search == SearchMethod::full ? 2 : 4;
        const Grid groups = group_grid(kRefinedAtOnce);
        for (const int first_step : {coarsest, finest}) {
            run(batch_,
                SpreadPass{ctu_grid(), layout_, partitions_, alone, 0, blocks.cell_vectors});
            run(batch_, RefinePass{groups, blocks, first_step, finest, settings_.range},
                group_shape(groups, 3 * kRingSize));
        }
    }

    // In one direction.
    [[nodiscard]] std::size_t most_blocks() const {
        if (layout_.block)
            return std::size_t{1} * divide_up(layout_.width, layout_.block) *
                   divide_up(layout_.height, layout_.block);
        return std::size_t{1} * ctus() * most_listed(layout_, search_.all_pus);
    }

    void pack(Field &field) {
        const std::size_t bytes =
            sizeof(Summary) + most_blocks() * tables_.directions * sizeof(Block);
        const std::shared_ptr<Buffer> results = batch_.allocate_shared(bytes, Memory::device);
        auto *summary = results->data<Summary>();

        const int nearest =
            search_.summary_direction < 0 ? 0 : tables_.first[tables_.directions - 1];
        if (tables_.distances[nearest] * search_.summary_direction > 0)
            field.summary_reference = nearest;
        field.directions = tables_.directions;

        auto *tallies = batch_.allocate<Tally>(ctus());
        auto *first_blocks = batch_.allocate<int32_t>(ctus());
        find_camera(batch_, current_.pyramid(), picture(nearest).pyramid(),
                    {motions_[nearest].flow, layout_, partitions_, tables_.matches[nearest]},
                    &summary->camera);
        run(batch_,
            TallyPass{
                {1, ctus()}, layout_, model_, partitions_, tables_.matches[nearest], tallies});
        run(batch_, SummaryPass{{1, 1}, ctus(), partitions_, tallies, first_blocks, summary});
        PackPass pass{.grid = {tables_.directions, ctus()},
                      .layout = layout_,
                      .model = model_,
                      .tables = tables_,
                      .partitions = partitions_,
                      .first_blocks = first_blocks,
                      .summary = summary,
                      .current = current_.pyramid().levels[0].luma,
                      .least_cut_score = least_cut_score(settings_.cut_threshold),
                      .blocks = reinterpret_cast<Block *>(summary + 1)};
        for (int index = 0; index < tables_.first[tables_.directions]; ++index) {
            pass.references[index] = picture(index).pyramid().levels[0].luma.origin;
            score_cut(batch_, current_.thumbnail(), picture(index).thumbnail(),
                      &summary->cut_scores[index]);
        }
        run(batch_, pass, {.steps = int64_t{4} * kOrdinarySteps});

        // How many blocks there are is known only on the device. Copying as many as there can be
        // is cheaper than a round trip to ask.
        field.host = download(batch_, results, search_.leave_on_device ? sizeof(Summary) : bytes);
        if (search_.leave_on_device)
            field.device = results;
    }

    void add_dense_flow(int index, Field &field) {
        const Pyramid &current = current_.pyramid();
        const Pyramid &reference = picture(index).pyramid();
        const Flow backward = find_motion(batch_, {reference, current, settings_.range}).flow;
        const int step = settings_.dense_step;
        const std::size_t bytes =
            2 * sizeof(float) * divide_up(layout_.width, step) * divide_up(layout_.height, step);
        const std::shared_ptr<Buffer> vectors = batch_.allocate_shared(bytes, Memory::device);
        upsample_cells(
            batch_, current,
            refine_cells(batch_, {current, reference, settings_.range}, motions_[index], backward),
            {.step = step,
             .vectors = vectors->data<float>(),
             .frames = std::abs(tables_.distances[index])});
        field.dense_planes[tables_.distances[index] > 0 ? 1 : 0] = download(batch_, vectors, bytes);
        field.dense_step = step;
    }

    Batch &batch_;
    const Settings &settings_;
    const Search &search_;
    const Picture &current_;
    Layout layout_;
    CostModel model_;
    MatchTables tables_{};
    std::array<const Vector *, kMaxReferences> predictors_{};
    std::array<Motion, kMaxReferences> motions_{}; // With goal=motion.
    Partition *partitions_ = nullptr;
};

} // namespace

Field queue_search(Batch &batch, const Settings &settings, Search search) {
    const Plane &luma = search.current->luma();
    Field field;
    static_cast<bw_field &>(field) = {.size = sizeof(bw_field),
                                      .time = NAN,
                                      .width = luma.width,
                                      .height = luma.height,
                                      .block_size = settings.block,
                                      .memory =
                                          search.leave_on_device ? BW_MEMORY_CUDA : BW_MEMORY_HOST};
    field.model = cost_model(settings, luma.depth);
    field.depth = luma.depth;
    field.cut_threshold = settings.cut_threshold;
    field.shows_dense_flow = settings.dense == Dense::always;

    // The order of MatchTables: earlier frames, then later ones, each from the nearest.
    std::ranges::sort(search.references, {}, [](const Reference &reference) {
        return std::pair(reference.distance > 0, std::abs(reference.distance));
    });
    use_picture(batch, search.current);
    for (const Reference &reference : search.references) {
        use_picture(batch, reference.picture);
        field.distances.push_back(reference.distance);
    }
    if (!search.references.empty())
        Plan(batch, settings, search).queue(field);
    return field;
}

} // namespace bw::me
