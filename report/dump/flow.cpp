#include "report/dump/flow.hpp"

#include "base/fail.hpp"
#include "me_core/field.hpp"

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

const float *dense_planes(const FieldView &field, bool later, int step) {
    return step % field.dense_step == 0 ? field.dense[later ? 1 : 0] : nullptr;
}

void sample_dense(const FieldView &field, bool later, int step, float *flow) {
    const std::size_t columns = cells_before(field.width, field.dense_step);
    const std::size_t rows = cells_before(field.height, field.dense_step);
    const float *planes = dense_planes(field, later, step);
    const std::size_t skip = step / field.dense_step;
    for (std::size_t y = 0; y < rows; y += skip) {
        for (std::size_t x = 0; x < columns; x += skip) {
            *flow++ = planes[y * columns + x];
            *flow++ = planes[(rows + y) * columns + x];
        }
    }
}

} // namespace

FieldView view_with_dense_flow(const me::Field &field) {
    FieldView view{field, std::max(field.dense_step, 1)};
    for (std::size_t side = 0; side < 2; ++side)
        view.dense[side] =
            field.dense_planes[side] ? field.dense_planes[side]->data<float>() : nullptr;
    return view;
}

void fill_flow(const FieldView &field, int step, bw_direction direction, float *flow) {
    const std::size_t rows = cells_before(field.height, step);
    const std::size_t columns = cells_before(field.width, step);
    const bool later = direction == BW_DIRECTION_AUTO ? has_only_later_references(field)
                                                      : direction == BW_DIRECTION_NEXT;
    if (dense_planes(field, later, step)) {
        sample_dense(field, later, step, flow);
        return;
    }
    std::fill_n(flow, rows * columns * 2, std::numeric_limits<float>::quiet_NaN());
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

void FlowGrid::assign(const FieldView &field, int dense_step) {
    step = field.block_size > 0 ? field.block_size : kTreeStep;
    if (dense_planes(field, has_only_later_references(field), dense_step))
        step = dense_step;
    rows = static_cast<int>(cells_before(field.height, step));
    columns = static_cast<int>(cells_before(field.width, step));
    vectors.resize(static_cast<std::size_t>(rows) * columns * 2);
    require_one_reference(field);
    fill_flow(field, step, BW_DIRECTION_AUTO, vectors.data());
}

} // namespace bw::report
