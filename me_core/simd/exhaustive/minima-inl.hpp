// Sums a CTU's cells into its PUs, and keeps each PU's least key in every lane.
#if defined(BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_MINIMA) == defined(HWY_TARGET_TOGGLE)
#ifdef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_MINIMA
#undef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_MINIMA
#else
#define BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_MINIMA
#endif

#include "me_core/simd/exhaustive/window-inl.hpp"

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {

// The distortions of a CTU's cells, in raster order, for kLanes candidates.
struct Cells {
    alignas(64) std::array<uint32_t, size_t{kCellsPerCtu} * kLanes> lanes;
};

// If no block divides a tile, the tile's first cell holds the sum of all four.
constexpr bool has_whole_tiles(int block) {
    return block >= kTileSize;
}

constexpr ptrdiff_t cell_offset(ptrdiff_t column, ptrdiff_t row) {
    return (row * kCellsAcross + column) * kLanes;
}

// A key is (distortion << shift) + addend, where the addend holds all that the PUs of a candidate
// share. Key is uint32_t, or int64_t (x86 compares only signed) with half as many lanes.
template <class Key>
class Minima {
public:
    struct Least {
        Key key;
        int lane; // The first lane that has the key.
    };

    using Tag = hn::Repartition<Key, WordTag>;
    static constexpr int kKeyLanes = static_cast<int>(hn::MaxLanes(Tag()));

    void reset(int slots) {
        std::fill_n(keys_.begin(), slots * kKeyLanes, std::numeric_limits<Key>::max());
    }

    // Takes kKeyLanes candidates, whose first cell is at `cells`. Blocks of a fixed grid beyond
    // `area` are skipped.
    void take(int block, Rectangle area, const uint32_t *cells, const Key *addends, int shift) {
        const Fold fold{hn::Load(Tag(), addends), cells, keys_.data(), shift};
        switch (block) {
        case 0:
            return fold.tree();
        case 4:
            return fold.template grid<4>(area);
        case 8:
            return fold.template grid<8>(area);
        case 16:
            return fold.template grid<16>(area);
        case 32:
            return fold.template grid<32>(area);
        default:
            return fold.template grid<64>(area);
        }
    }

    [[nodiscard]] HWY_INLINE Least least(ptrdiff_t slot) const {
        const Keys keys = hn::Load(Tag(), &keys_[slot * kKeyLanes]);
        const Keys least = hn::MinOfLanes(Tag(), keys);
        return {hn::GetLane(least),
                static_cast<int>(hn::FindFirstTrue(Tag(), hn::Eq(keys, least)))};
    }

private:
    using Keys = hn::Vec<Tag>;

    // What a CU's parent needs of it.
    struct HalfSums {
        Keys top, bottom, left, right;
    };

    // Sums the cells of one vector of candidates into PUs, and updates the PUs' least keys.
    struct Fold {
        Keys addend;
        const uint32_t *cells;
        Key *keys;
        int shift;

        [[nodiscard]] HWY_INLINE Keys cell(ptrdiff_t column, ptrdiff_t row) const {
            const hn::Rebind<uint32_t, Tag> words;
            const auto distortion = hn::Load(words, cells + cell_offset(column, row));
            if constexpr (sizeof(Key) == sizeof(uint32_t))
                return distortion;
            else
                return hn::BitCast(Tag(), hn::PromoteTo(hn::RebindToUnsigned<Tag>(), distortion));
        }

        [[nodiscard]] HWY_INLINE Keys shifted(Keys distortion) const {
            return hn::ShiftLeftSame(distortion, shift);
        }

        HWY_INLINE void keep(ptrdiff_t slot, Keys sum) const {
            Key *least = keys + slot * kKeyLanes;
            hn::Store(hn::Min(hn::Load(Tag(), least), hn::Add(sum, addend)), Tag(), least);
        }

        template <int kBlock>
        HWY_INLINE void grid(Rectangle area) const {
            constexpr int kSide = kBlock / kCellSize;
            constexpr int kStep = has_whole_tiles(kBlock) ? kTileSize / kCellSize : 1;
            for (ptrdiff_t y = 0; y < divide_up(area.height, kBlock); ++y) {
                for (ptrdiff_t x = 0; x < divide_up(area.width, kBlock); ++x) {
                    Keys sum = hn::Zero(Tag());
                    for (ptrdiff_t row = 0; row < kSide; row += kStep) {
                        BW_UNROLL
                        for (ptrdiff_t column = 0; column < kSide; column += kStep)
                            sum = hn::Add(sum, cell(x * kSide + column, y * kSide + row));
                    }
                    keep(y * (kCtuSize / kBlock) + x, shifted(sum));
                }
            }
        }

        HWY_INLINE void tree() const { coding_unit<kCtuSize>(0, 0, 0); }

        // Takes the CU with z-order index `z` and first cell (column, row), and all CUs within it.
        template <int kSize>
        HWY_INLINE HalfSums coding_unit(ptrdiff_t z, ptrdiff_t column, ptrdiff_t row) const {
            constexpr int kPus = kSize == kTileSize ? kPusPerSmallCu : kPusPerLargeCu;
            const int depth = floor_log2(kCtuSize / kSize);
            const ptrdiff_t slot = first_slot_of_cu(first_cu_of_depth(depth)) + z * kPus;
            if constexpr (kSize == kTileSize) {
                return symmetric(slot, shifted(cell(column, row)), shifted(cell(column + 1, row)),
                                 shifted(cell(column, row + 1)),
                                 shifted(cell(column + 1, row + 1)));
            } else {
                // Braces avoid an implicit constructor, which GCC compiles for the wrong target.
                std::array<HalfSums, 4> children{};
                // The smallest CUs are unrolled to stay in registers; the others keep code short.
                if constexpr (kSize == 2 * kTileSize) {
                    BW_UNROLL
                    for (ptrdiff_t i = 0; i < 4; ++i)
                        children[i] = child<kSize / 2>(4 * z + i, column, row);
                } else {
#pragma GCC unroll 1
                    for (ptrdiff_t i = 0; i < 4; ++i)
                        children[i] = child<kSize / 2>(4 * z + i, column, row);
                }
                const auto &[a, b, c, d] = children;
                const HalfSums sums = symmetric(slot, whole(a), whole(b), whole(c), whole(d));
                const Keys all = whole(sums);
                asymmetric(slot + kPusPerSmallCu, all, hn::Add(a.top, b.top),
                           hn::Add(c.bottom, d.bottom));
                asymmetric(slot + kPusPerSmallCu + 4, all, hn::Add(a.left, c.left),
                           hn::Add(b.right, d.right));
                return sums;
            }
        }

        template <int kSize>
        HWY_INLINE HalfSums child(ptrdiff_t z, ptrdiff_t parent_column,
                                  ptrdiff_t parent_row) const {
            constexpr ptrdiff_t kSide = kSize / kCellSize;
            return coding_unit<kSize>(z, parent_column + (z & 1) * kSide,
                                      parent_row + (z >> 1 & 1) * kSide);
        }

        static HWY_INLINE Keys whole(const HalfSums &sums) {
            return hn::Add(sums.top, sums.bottom);
        }

        // 2Nx2N, 2NxN and Nx2N, from a CU's quadrants.
        HWY_INLINE HalfSums symmetric(ptrdiff_t slot, Keys a, Keys b, Keys c, Keys d) const {
            const HalfSums sums = {hn::Add(a, b), hn::Add(c, d), hn::Add(a, c), hn::Add(b, d)};
            keep(slot, whole(sums));
            keep(slot + 1, sums.top);
            keep(slot + 2, sums.bottom);
            keep(slot + 3, sums.left);
            keep(slot + 4, sums.right);
            return sums;
        }

        // The two modes that cut off a CU's first and its last quarter, along one axis.
        HWY_INLINE void asymmetric(ptrdiff_t slot, Keys all, Keys first, Keys last) const {
            keep(slot, first);
            keep(slot + 1, hn::Sub(all, first));
            keep(slot + 2, hn::Sub(all, last));
            keep(slot + 3, last);
        }
    };

    alignas(64) std::array<Key, size_t{kTreeSlots} * kKeyLanes> keys_;
};

} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
