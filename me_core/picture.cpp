#include "me_core/picture.hpp"

#include "me_core/backends.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>

namespace bw::me {
namespace {

Plane import_luma(Batch &batch, const Image &image) {
    const Image source = make_readable(batch, image, image.luma_plane_count());
    ImportPass pass{
        .grid = {divide_up(stored_side(image.width()), kImportRun), stored_side(image.height())},
        .is_rgb = image.is_rgb(),
        .luma = allocate_plane(batch, image.width(), image.height(),
                               std::min(image.depth(), kMaxSearchDepth))};
    for (int i = 0; i < (image.is_rgb() ? 3 : 1); ++i)
        pass.source[i] = source.component(i);
    run(batch, pass);
    return pass.luma;
}

PyramidUse pyramid_use(const Settings &settings) {
    return settings.goal == Goal::motion ? PyramidUse::true_motion : PyramidUse::coding;
}

} // namespace

Plane allocate_plane(Batch &batch, int width, int height, int depth) {
    const std::size_t sample_bytes = depth > 8 ? 2 : 1;
    const std::size_t row_bytes = stored_side(width) * sample_bytes;
    auto *data = batch.allocate<uint8_t>(row_bytes * stored_side(height));
    return {data + kPlaneMargin * (row_bytes + sample_bytes), stored_side(width), width, height,
            depth};
}

Picture::Picture(Batch batch, const Image &image, const Settings &settings,
                 std::shared_ptr<const ColourCopy> colours)
    : batch_(std::move(batch)),
      luma_(import_luma(batch_, image)),
      pyramid_(build_pyramid(batch_, luma_, pyramid_use(settings))),
      colours_(std::move(colours)) {
    batch_.seal();
}

void use_picture(Batch &batch, const std::shared_ptr<const Picture> &picture) {
    batch.keep(picture);
    batch.follow(picture->preparation());
}

} // namespace bw::me
