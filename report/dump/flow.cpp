// Paints blocks' vectors into grids.
#include "report/dump/flow.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>

namespace bw::report {
namespace {

// Every edge of a PU lies on a multiple of 4 pixels.
constexpr int kTreeStep = 4;
constexpr float kPixelsPerUnit = 0.25F;

// How many cells have their first pixel before `position`.
std::size_t cells_before(int position, int step) {
    return (static_cast<std::size_t>(position) + step - 1) / step;
}

// Blocks with earlier references come first.
bool has_only_later_references(const bw_field &field) {
    return field.block_count > 0 && field.blocks[0].reference > 0;
}

void require_one_reference(const bw_field &field) {
    const int first = field.block_count > 0 ? field.blocks[0].reference : 0;
    for (const bw_block &block : std::span(field.blocks, field.block_count)) {
        if (block.reference != first)
            fail(BW_ERROR_ARGUMENT,
                 "frame {} has the references {:+} and {:+}, and .npy and .flo have room for one: "
                 "use dir=prev or dir=next with refs=1, or dump to .csv or .jsonl",
                 field.frame, first, block.reference);
    }
}

} // namespace

void fill_flow(const bw_field &field, int step, bw_direction direction, float *flow) {
    const std::size_t rows = cells_before(field.height, step);
    const std::size_t columns = cells_before(field.width, step);
    std::fill_n(flow, rows * columns * 2, std::numeric_limits<float>::quiet_NaN());

    const bool later = direction == BW_DIRECTION_AUTO ? has_only_later_references(field)
                                                      : direction == BW_DIRECTION_NEXT;
    for (const bw_block &block : std::span(field.blocks, field.block_count)) {
        if (!block.chosen || (block.reference < 0) == later)
            continue;
        const std::size_t left = cells_before(block.x, step);
        const std::size_t right = std::min(cells_before(block.x + block.width, step), columns);
        const std::size_t bottom = std::min(cells_before(block.y + block.height, step), rows);
        const auto frames = static_cast<float>(std::max(std::abs(block.reference), 1));
        const float mv_x = static_cast<float>(block.mv.x) * kPixelsPerUnit / frames;
        const float mv_y = static_cast<float>(block.mv.y) * kPixelsPerUnit / frames;
        for (std::size_t y = cells_before(block.y, step); y < bottom; ++y) {
            float *row = flow + y * columns * 2;
            for (std::size_t x = left; x < right; ++x) {
                row[2 * x] = mv_x;
                row[2 * x + 1] = mv_y;
            }
        }
    }
}

void FlowGrid::assign(const bw_field &field) {
    step = field.block_size > 0 ? field.block_size : kTreeStep;
    rows = static_cast<int>(cells_before(field.height, step));
    columns = static_cast<int>(cells_before(field.width, step));
    vectors.resize(static_cast<std::size_t>(rows) * columns * 2);
    require_one_reference(field);
    fill_flow(field, step, BW_DIRECTION_AUTO, vectors.data());
}

} // namespace bw::report
