#include "me_core/picture.hpp"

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

Plane allocate_plane(Batch &batch, int width, int height, int depth) {
    const std::size_t sample_bytes = depth > 8 ? 2 : 1;
    const std::size_t row_bytes = stored_side(width) * sample_bytes;
    auto *data = batch.allocate<uint8_t>(row_bytes * stored_side(height));
    return {data + kPlaneMargin * (row_bytes + sample_bytes), stored_side(width), width, height,
            depth};
}

Picture::Picture(Batch batch, const Image &image, Goal goal) : batch_(std::move(batch)) {
    const Image source = make_readable(batch_, image, Planes::luma);
    const Plane whole = import_plane(batch_, source, image.depth());
    luma_ = whole.depth > kMaxSearchDepth ? import_plane(batch_, source, kMaxSearchDepth) : whole;
    const ToneCurve *curve = fit_tone_curve(batch_, whole);
    pyramid_ = goal == Goal::motion ? build_motion_pyramid(batch_, whole, curve)
                                    : build_coding_pyramid(batch_, luma_);
    thumbnail_ = make_thumbnail(batch_, image, whole, curve);
    batch_.seal();
}

void use_picture(Batch &batch, const std::shared_ptr<const Picture> &picture) {
    batch.keep(picture);
    batch.follow(picture->preparation());
}

} // namespace bw::me
