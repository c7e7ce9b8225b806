// The distortion of a 4x4 cell for a vector of adjacent candidates, in a form for each metric.
//
// A form's measure() takes the cell's place in the current picture's window, and the first
// candidate's in the reference's.
#if defined(BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_METRICS) == defined(HWY_TARGET_TOGGLE)
#ifdef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_METRICS
#undef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_METRICS
#else
#define BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_METRICS
#endif

#include "me_core/simd/exhaustive/window-inl.hpp"

#include <bit>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little);

using HalfTag = hn::Repartition<int16_t, WordTag>;
using Halves = hn::Vec<HalfTag>;

// Sums of products, which stay within their word.
class DotProduct {
public:
    HWY_INLINE DotProduct() : low_(hn::Zero(Tag())), high_(hn::Zero(Tag())) {}

    HWY_INLINE void add(Halves a, Halves b) {
        low_ = hn::ReorderWidenMulAccumulate(Tag(), a, b, low_, high_);
    }

    HWY_INLINE void add(Halves a) { add(a, hn::Set(HalfTag(), 1)); }

    [[nodiscard]] HWY_INLINE Words total() const {
        return hn::BitCast(WordTag(), hn::RearrangeToOddPlusEven(low_, high_));
    }

private:
    using Tag = hn::RebindToSigned<WordTag>;
    hn::Vec<Tag> low_, high_;
};

// Columns of two 16-bit samples, for any depth and any CPU.
struct PairForm {
    static constexpr int kColumnHeight = 2;

    static HWY_INLINE Words prepare(Words column) { return column; }

    // Of rows y and y + 1 of the cell's column x.
    static HWY_INLINE Halves difference(const uint32_t *current, const uint32_t *reference, int x,
                                        int y) {
        const ptrdiff_t offset = y * Window::kStride + x;
        return hn::Sub(hn::BitCast(HalfTag(), hn::Set(WordTag(), current[offset])),
                       hn::BitCast(HalfTag(), hn::LoadU(WordTag(), reference + offset)));
    }
};

// Eight differences, or three stages of a Hadamard transform, fit in half a word.
static_assert(8 * ((1 << kMaxSearchDepth) - 1) <= INT16_MAX);

struct PairSad : PairForm {
    static HWY_INLINE Words measure(const uint32_t *current, const uint32_t *reference) {
        Halves sum = hn::Zero(HalfTag());
        BW_UNROLL
        for (int x = 0; x < kCellSize; ++x)
            sum = hn::Add(sum, hn::Add(hn::Abs(difference(current, reference, x, 0)),
                                       hn::Abs(difference(current, reference, x, 2))));
        DotProduct both_halves;
        both_halves.add(sum);
        return both_halves.total();
    }
};

struct PairSsd : PairForm {
    static HWY_INLINE Words measure(const uint32_t *current, const uint32_t *reference) {
        DotProduct squares;
        BW_UNROLL
        for (int x = 0; x < kCellSize; ++x) {
            const Halves upper = difference(current, reference, x, 0);
            const Halves lower = difference(current, reference, x, 2);
            squares.add(upper, upper);
            squares.add(lower, lower);
        }
        return squares.total();
    }
};

// The transform is linear, so the first of its four stages, the only one within a word, is done
// once in the windows. The last is not done at all: |a + b| + |a - b| = 2 max(|a|, |b|).
struct PairSatd : PairForm {
    static HWY_INLINE Words prepare(Words column) {
        const Words upper = hn::And(column, hn::Set(WordTag(), 0xffff));
        const Words lower = hn::ShiftRight<16>(column);
        return hn::Or(hn::Add(upper, lower), hn::ShiftLeft<16>(hn::Sub(upper, lower)));
    }

    static HWY_INLINE Words measure(const uint32_t *current, const uint32_t *reference) {
        const Butterfly a = transform_column(current, reference, 0);
        const Butterfly b = transform_column(current, reference, 1);
        const Butterfly c = transform_column(current, reference, 2);
        const Butterfly d = transform_column(current, reference, 3);
        DotProduct coefficients;
        add_rows(butterfly(a.sum, b.sum), butterfly(c.sum, d.sum), coefficients);
        add_rows(butterfly(a.difference, b.difference), butterfly(c.difference, d.difference),
                 coefficients);
        return coefficients.total();
    }

private:
    struct Butterfly {
        Halves sum, difference;
    };

    static HWY_INLINE Butterfly butterfly(Halves a, Halves b) {
        return {hn::Add(a, b), hn::Sub(a, b)};
    }

    static HWY_INLINE Butterfly transform_column(const uint32_t *current, const uint32_t *reference,
                                                 int x) {
        return butterfly(difference(current, reference, x, 0),
                         difference(current, reference, x, 2));
    }

    static HWY_INLINE void add_rows(const Butterfly &left, const Butterfly &right,
                                    DotProduct &total) {
        total.add(hn::Max(hn::Abs(left.sum), hn::Abs(right.sum)));
        total.add(hn::Max(hn::Abs(left.difference), hn::Abs(right.difference)));
    }
};

// Columns of four bytes, for CPUs that have instructions for their absolute differences.
struct ByteForm {
    static constexpr int kColumnHeight = 4;

    static HWY_INLINE Words prepare(Words column) { return column; }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4

// psadbw sums two columns into 64 bits, so a load serves every other candidate.
struct ByteSad : ByteForm {
    static HWY_INLINE Words measure(const uint32_t *current, const uint32_t *reference) {
        const Sums left = broadcast(current);
        const Sums right = broadcast(current + 2);
        const Sums even = hn::Add(sad(left, reference), sad(right, reference + 2));
        const Sums odd = hn::Add(sad(left, reference + 1), sad(right, reference + 3));
        return hn::BitCast(WordTag(), hn::Or(even, hn::ShiftLeft<32>(odd)));
    }

private:
    using SumTag = hn::Repartition<uint64_t, WordTag>;
    using Sums = hn::Vec<SumTag>;

    static HWY_INLINE Sums broadcast(const uint32_t *columns) {
        uint64_t both = 0;
        std::memcpy(&both, columns, sizeof both);
        return hn::Set(SumTag(), both);
    }

    static HWY_INLINE Sums sad(Sums current, const uint32_t *reference) {
        const Words columns = hn::LoadU(WordTag(), reference);
#if HWY_MAX_BYTES == 64
        return Sums{_mm512_sad_epu8(current.raw, columns.raw)};
#elif HWY_MAX_BYTES == 32
        return Sums{_mm256_sad_epu8(current.raw, columns.raw)};
#else
        return Sums{_mm_sad_epu8(current.raw, columns.raw)};
#endif
    }
};

#elif HWY_ARCH_ARM && HWY_TARGET != HWY_EMU128

struct ByteSad : ByteForm {
    static HWY_INLINE Words measure(const uint32_t *current, const uint32_t *reference) {
        uint16x8_t sum = vdupq_n_u16(0);
        BW_UNROLL
        for (int x = 0; x < kCellSize; ++x)
            sum = vpadalq_u8(sum, vabdq_u8(vreinterpretq_u8_u32(vld1q_dup_u32(current + x)),
                                           vreinterpretq_u8_u32(vld1q_u32(reference + x))));
        return Words(vpaddlq_u16(sum));
    }
};

#else

using ByteSad = PairSad;

#endif

} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
