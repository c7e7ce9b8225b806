// The exhaustive search of one CTU after another, on one thread.
//
// The range is cut into candidate tiles, each with one window of the reference. A step takes kLanes
// candidates of a row: it measures every cell of the CTU, then every PU. Within a candidate tile, a
// key has the cost in its high bits and the step's number in its low bits. After the tile, each
// PU's least key is converted to a candidate_key() and merged.
#if defined(BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_CTU_SEARCH) == defined(HWY_TARGET_TOGGLE)
#ifdef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_CTU_SEARCH
#undef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_CTU_SEARCH
#else
#define BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_CTU_SEARCH
#endif

#include "base/parallel.hpp"
#include "me_core/passes/exhaustive.h"
#include "me_core/simd/exhaustive/metrics-inl.hpp"
#include "me_core/simd/exhaustive/minima-inl.hpp"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {

// All that depends on the metric and the depth.
struct CellKernels {
    void (Window::*fill)(Plane plane, Rectangle area);
    void (*measure)(const uint32_t *current, const uint32_t *reference, Rectangle ctu,
                    Cells &cells);
};

template <class Form, bool kWholeTiles>
void measure_cells(const uint32_t *current, const uint32_t *reference, Rectangle ctu,
                   Cells &cells) {
    const WordTag d;
    for (int y = 0; y < ctu.height; y += kTileSize) {
        uint32_t *out = &cells.lanes[cell_offset(0, y / kCellSize)];
        for (int x = 0; x < ctu.width; x += kTileSize, out += cell_offset(2, 0)) {
            Words tile = hn::Zero(d);
            BW_UNROLL
            for (int i = 0; i < 4; ++i) {
                const ptrdiff_t at =
                    y * Window::kStride + x + (i / 2 * Window::kStride + i % 2) * kCellSize;
                const Words cell = Form::measure(current + at, reference + at);
                if constexpr (kWholeTiles)
                    tile = hn::Add(tile, cell);
                else
                    hn::Store(cell, d, out + cell_offset(i % 2, i / 2));
            }
            if constexpr (kWholeTiles)
                hn::Store(tile, d, out);
        }
    }
}

template <class Form>
CellKernels kernels_of(int block) {
    if (has_whole_tiles(block))
        return {&Window::fill<Form>, &measure_cells<Form, true>};
    return {&Window::fill<Form>, &measure_cells<Form, false>};
}

inline CellKernels cell_kernels(const ExhaustivePass &pass) {
    const int block = pass.layout.block;
    if (pass.model.metric == kSad)
        return pass.current.depth == 8 ? kernels_of<ByteSad>(block) : kernels_of<PairSad>(block);
    return pass.model.metric == kSsd ? kernels_of<PairSsd>(block) : kernels_of<PairSatd>(block);
}

// More than any PU of the pass can cost. Lanes beyond the range get it as their rate.
inline uint64_t prohibitive_cost(const ExhaustivePass &pass) {
    const uint64_t peak = (uint64_t{1} << pass.current.depth) - 1;
    const uint64_t side = pass.layout.block ? pass.layout.block : kCtuSize;
    // The transform multiplies a cell's norm by 4, so its coefficients sum to at most 64 * peak.
    const uint64_t factor = pass.model.metric == kSsd ? peak : pass.model.metric == kSatd ? 2 : 1;
    return side * side * peak * factor + rate_cost(pass.model, kMaxVectorBits) + 1;
}

// The bits that a Key has left for the number of a step.
template <class Key>
int spare_bits(const ExhaustivePass &pass) {
    const auto cost_bits = static_cast<int>(std::bit_width(2 * prohibitive_cost(pass)));
    return std::numeric_limits<Key>::digits - cost_bits;
}

// With fewer, candidate tiles are so small that merging them costs more than 64-bit keys do.
constexpr int kMinStepBits = 6;
constexpr int kMaxSteps = kMaxCandidateSide * kMaxCandidateSide / kLanes;
static_assert(kMaxCandidateSide / kLanes < (1 << kMinStepBits), "a row of candidates must fit");

template <class Key>
class CtuSearch {
public:
    explicit CtuSearch(const ExhaustivePass &pass)
        : pass_(pass),
          kernels_(cell_kernels(pass)),
          step_bits_(min_int(spare_bits<Key>(pass), floor_log2(kMaxSteps * kParts) + 1)),
          prohibitive_(static_cast<Key>(prohibitive_cost(pass)) << step_bits_) {
        for (int bits = 0; bits <= kMaxVectorBits; ++bits)
            rates_[bits] = static_cast<Key>(rate_cost(pass.model, bits)) << step_bits_;
    }

    void run(const ThreadPool &threads, int ctu_x, int ctu_y) {
        const Layout &layout = pass_.layout;
        ctu_ = unit_at(make_layout(layout.width, layout.height, kCtuSize), ctu_x, ctu_y, 0).area;
        predictor_ = ctu_predictor(pass_.predictors, layout, ctu_x, ctu_y);
        (current_.*kernels_.fill)(pass_.current, ctu_);
        // Cells beyond the padded edge are never measured, and add nothing to a clipped block.
        if (ctu_.width < kCtuSize || ctu_.height < kCtuSize)
            cells_.lanes.fill(0);
        std::fill_n(best_.begin(), layout.slots, UINT64_MAX);

        const int range = pass_.range;
        const int width = min_int(2 * range + 1, kMaxCandidateSide);
        const int steps_across = divide_up(width, kLanes) * kParts;
        const int height = min_int(((1 << step_bits_) - 1) / steps_across, kMaxCandidateSide);
        for (int y = -range; y <= range; y += height) {
            threads.check_interrupt();
            for (int x = -range; x <= range; x += width)
                search_candidates(
                    {x, y, min_int(width, range + 1 - x), min_int(height, range + 1 - y)});
        }

        Match *matches = pass_.matches + first_slot_of_ctu(layout, ctu_x, ctu_y);
        for (int slot = 0; slot < layout.slots; ++slot)
            matches[slot] = match_of_key(best_[slot], range, predictor_);
    }

private:
    static constexpr int kKeyLanes = Minima<Key>::kKeyLanes;
    // Wide keys take a vector of cells in parts, each numbered as a step.
    static constexpr int kParts = kLanes / kKeyLanes;
    // The zero vector wins ties, so its lane has this number in place of its step's.
    static constexpr Key kZeroVectorStep = 0;

    void search_candidates(Rectangle candidates) {
        const int width = round_up(candidates.width, kLanes);
        (reference_.*kernels_.fill)(pass_.reference,
                                    {ctu_.x + candidates.x, ctu_.y + candidates.y,
                                     ctu_.width + width - 1, ctu_.height + candidates.height - 1});
        minima_.reset(pass_.layout.slots);
        for (int x = 0; x < candidates.width; ++x)
            column_bits_[x] = difference_bits(4 * (candidates.x + x) - predictor_.x);

        int step = kZeroVectorStep;
        for (int y = 0; y < candidates.height; ++y) {
            for (int x = 0; x < width; x += kLanes) {
                // First, so that these scalar stores have landed when vectors load them.
                set_addends(candidates, x, y, step + 1);
                kernels_.measure(current_.at(0, 0), reference_.at(x, y), ctu_, cells_);
                for (int lane = 0; lane < kLanes && x + lane < candidates.width;
                     lane += kKeyLanes) {
                    first_ranks_[++step] = raster_rank(candidates.x + x + lane, candidates.y + y);
                    minima_.take(pass_.layout.block, ctu_, &cells_.lanes[lane], &addends_[lane],
                                 step_bits_);
                }
            }
        }
        merge_minima();
    }

    // Sets each lane's rate and step number, for the candidates from (x, y) on.
    void set_addends(Rectangle candidates, int x, int y, int first_step) {
        const int row_bits = difference_bits(4 * (candidates.y + y) - predictor_.y);
        const int count = min_int(kLanes, candidates.width - x);
        addends_.fill(prohibitive_);
        for (int lane = 0; lane < count; ++lane) {
            const bool is_zero = candidates.x + x + lane == 0 && candidates.y + y == 0;
            const Key step = is_zero ? kZeroVectorStep : first_step + lane / kKeyLanes;
            addends_[lane] = rates_[column_bits_[x + lane] + row_bits] + step;
        }
    }

    // As candidate_rank(), with no exception for the zero vector.
    [[nodiscard]] uint32_t raster_rank(int x, int y) const {
        return candidate_rank(-pass_.range, y, pass_.range) + x + pass_.range;
    }

    void merge_minima() {
        for (int slot = 0; slot < pass_.layout.slots; ++slot) {
            const auto [key, lane] = minima_.least(slot);
            if (key == std::numeric_limits<Key>::max())
                continue; // A block beyond the picture.
            const Key step = key & ((Key{1} << step_bits_) - 1);
            const uint32_t rank = step == kZeroVectorStep ? 0 : first_ranks_[step] + lane;
            best_[slot] = min_u64(best_[slot], candidate_key(key >> step_bits_, rank));
        }
    }

    Window current_, reference_;
    Cells cells_;
    Minima<Key> minima_;
    alignas(64) std::array<Key, kLanes> addends_;

    const ExhaustivePass &pass_;
    CellKernels kernels_;
    int step_bits_;
    Key prohibitive_;                           // Shifted to a key's cost bits.
    std::array<Key, kMaxVectorBits + 1> rates_; // Likewise.

    Rectangle ctu_{}; // Clipped to the padded picture.
    Vector predictor_{};
    std::array<uint64_t, kTreeSlots> best_;

    std::array<int, kMaxCandidateSide> column_bits_;
    std::array<uint32_t, kMaxSteps * kParts + 1> first_ranks_; // Of each step's lane 0.
};

} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
