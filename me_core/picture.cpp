#include "me_core/picture.hpp"

#include "base/fail.hpp"
#include "me_core/cut/cut.hpp"
#include "me_core/passes/import.h"
#include "runtime/transfer.hpp"

namespace bw::me {
namespace {

Plane import_plane(Batch &batch, const Image &source, int depth) {
    ImportPass pass{
        .grid = {divide_up(stored_side(source.width()), kImportRun), stored_side(source.height())},
        .is_rgb = source.is_rgb(),
        .luma = allocate_plane(batch, source.width(), source.height(), depth)};
    for (int i = 0; i < (source.is_rgb() ? 3 : 1); ++i)
        pass.source[i] = source.component(i);
    run(batch, pass);
    return pass.luma;
}

} // namespace

std::size_t plane_bytes(int width, int height, int depth) {
    return std::size_t{depth > 8 ? 2U : 1U} * stored_side(width) * stored_side(height);
}

Plane plane_in(uint8_t *memory, int width, int height, int depth) {
    const std::size_t margin = std::size_t{kPlaneMargin} * (stored_side(width) + 1);
    return {memory + (depth > 8 ? 2 : 1) * margin, stored_side(width), width, height, depth};
}

Plane allocate_plane(Batch &batch, int width, int height, int depth) {
    return plane_in(batch.allocate<uint8_t>(plane_bytes(width, height, depth)), width, height,
                    depth);
}

PicturePlanes make_planes(Batch &batch, const Image &image, Goal goal, Uses uses) {
    const Image source = make_readable(batch, image, Planes::luma);
    PicturePlanes planes{.luma = import_plane(batch, source, image.depth())};
    const ToneCurve *curve = fit_tone_curve(batch, planes.luma);
    const Plane whole = planes.luma;
    if (whole.depth > kMaxSearchDepth && uses.blocks)
        planes.luma = import_plane(batch, source, kMaxSearchDepth);
    planes.pyramid = goal == Goal::motion ? build_motion_pyramid(batch, whole, curve)
                                          : build_coding_pyramid(batch, planes.luma);
    if (uses.cuts)
        planes.thumbnail = make_thumbnail(batch, image, whole, curve);
    return planes;
}

Picture::Picture(Batch batch, const Image &image, Goal goal)
    : batch_(std::move(batch)),
      planes_(make_planes(batch_, image, goal, {.blocks = true, .cuts = true})) {
    batch_.seal();
}

void check_comparable(const Device &device, const Picture &current, const Picture &reference) {
    for (const Picture *picture : {&current, &reference})
        if (&picture->preparation().device() != &device)
            fail(BW_ERROR_ARGUMENT, "a picture was prepared by another engine");
    const Plane &ours = current.luma();
    const Plane &theirs = reference.luma();
    if (!reference.is_comparable_with(current))
        fail(BW_ERROR_ARGUMENT,
             "the picture is {}x{} at {} bits, but its reference is {}x{} at {} bits", ours.width,
             ours.height, ours.depth, theirs.width, theirs.height, theirs.depth);
}

void use_picture(Batch &batch, const std::shared_ptr<const Picture> &picture) {
    batch.keep(picture);
    batch.follow(picture->preparation());
}

} // namespace bw::me
