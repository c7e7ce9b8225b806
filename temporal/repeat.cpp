#include "temporal/repeat.hpp"

#include "me_core/motion.hpp"
#include "runtime/filter/stored.hpp"
#include "temporal/repeat.h"

namespace bw::temporal {
namespace {

struct StoredRepeat : Stored<int32_t> {
    using Stored::Stored;
};

} // namespace

// After the tone curve, so that the motion in a dark picture counts.
const int32_t *repeat_between(Batch &batch, const Frame &current, const Frame &reference) {
    const auto find = [&] {
        const Plane &ours = picture_of(batch, {current}).pyramid().levels[0].luma;
        const Plane &theirs = picture_of(batch, {reference}).pyramid().levels[0].luma;
        const Grid ctus{divide_up(ours.width, kCtuSize), divide_up(ours.height, kCtuSize)};
        const int count = ctus.columns * ctus.rows;
        auto *changes = batch.allocate<uint32_t>(count);
        auto *is_repeat = batch.allocate<int32_t>(1);
        run(batch, ChangePass{ctus, ours, theirs, changes});
        run(batch, RepeatPass{{1, 1}, count, changes, is_repeat});
        return std::make_shared<StoredRepeat>(batch, is_repeat);
    };
    return current.cache->get<StoredRepeat>(reference.number, find)->read(batch);
}

} // namespace bw::temporal
