// A rectangle of a plane, copied so that one vector load serves adjacent candidates.
#if defined(BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_WINDOW) == defined(HWY_TARGET_TOGGLE)
#ifdef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_WINDOW
#undef BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_WINDOW
#else
#define BLOCKWARP_ME_CORE_SIMD_EXHAUSTIVE_WINDOW
#endif

#include "me_core/plane.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<uint32_t, 16>;
using Words = hn::Vec<WordTag>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(WordTag()));

// The most candidates across and down that one window serves. Range 32 fits in one.
constexpr int kMaxCandidateSide = 80;
constexpr int kWindowSide = kCtuSize + kMaxCandidateSide;
static_assert(kMaxCandidateSide % kLanes == 0);

// The 32-bit word at (x, y) holds a short column: the sample there and those below it. Lane i of
// a load from (x, y) is then what the candidate i pixels to the right sees.
class Window {
public:
    static constexpr ptrdiff_t kStride = kWindowSide;

    // `area` may lie anywhere, in or out of the picture. A Form gives the height of a column and
    // what is done to it before it is stored.
    template <class Form>
    void fill(Plane plane, Rectangle area) {
        area.width = round_up(area.width, kLanes);
        if (plane.depth == 8)
            fill_from<Form>(plane.origin, plane, area, edge_bytes_.data());
        else
            fill_from<Form>(row16(plane, 0), plane, area, edge_words_.data());
    }

    [[nodiscard]] const uint32_t *at(int x, int y) const { return &words_[y * kStride + x]; }

private:
    // Returns `count` samples of a row from `left` on, padded in `spare` if they cross an edge.
    template <class Sample>
    static const Sample *run_of(const Sample *row, int width, int left, int count, Sample *spare) {
        if (left >= 0 && left + count <= width)
            return row + left;
        const int first = std::clamp(-left, 0, count);
        const int last = std::clamp(width - left, 0, count);
        std::fill(spare, spare + first, row[0]);
        if (first < last)
            std::copy(row + left + first, row + left + last, spare + first);
        std::fill(spare + last, spare + count, row[width - 1]);
        return spare;
    }

    template <class Form, class Sample>
    void fill_from(const Sample *origin, Plane plane, Rectangle area, Sample *spare) {
        constexpr int kSampleBits = 32 / Form::kColumnHeight;
        const WordTag d;
        const hn::Rebind<Sample, WordTag> samples;
        alignas(64) std::array<uint32_t, kWindowSide> columns{};
        for (int y = 0; y < area.height; ++y) {
            const ptrdiff_t source_y = clamp_int(area.y + y, 0, plane.height - 1);
            const Sample *row =
                run_of(origin + source_y * plane.stride, plane.width, area.x, area.width, spare);
            // The columns end at this row. While they are incomplete, the next row overwrites them.
            uint32_t *words = &words_[max_int(y + 1 - Form::kColumnHeight, 0) * kStride];
            for (int x = 0; x < area.width; x += kLanes) {
                const Words lowest = hn::PromoteTo(d, hn::LoadU(samples, row + x));
                const Words column = hn::Or(hn::ShiftRight<kSampleBits>(hn::Load(d, &columns[x])),
                                            hn::ShiftLeft<32 - kSampleBits>(lowest));
                hn::Store(column, d, &columns[x]);
                hn::Store(Form::prepare(column), d, words + x);
            }
        }
    }

    alignas(64) std::array<uint32_t, kWindowSide * kStride> words_;
    std::array<uint8_t, kWindowSide> edge_bytes_;
    std::array<uint16_t, kWindowSide> edge_words_;
};

} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
