#include "temporal/planes.hpp"

#include "runtime/transfer.hpp"
#include "temporal/split.h"

#include <numeric>

namespace bw::temporal {
namespace {

struct CachedPlane {
    Batch batch; // Sealed. It owns the plane.
    Plane plane;
};

void oppose(SplitPass &pass, const Image &image, int index, Part part) {
    constexpr int kWeights[3][3] = {{1365, 1366, 1365}, {2048, 0, -2048}, {-1024, 2048, -1024}};
    pass.is_mix = true;
    pass.offset = index == 0 ? 0 : kMidSample;
    for (int i = 0; i < 3; ++i) {
        pass.sources[i] = component_of(image, i, part);
        pass.weights[i] = kWeights[index][i];
    }
}

} // namespace

std::vector<Part> parts_of(const Image &image) {
    if (image.view().field_order == BW_FIELD_ORDER_PROGRESSIVE || image.height() == 1)
        return {Part::frame};
    return {Part::even_rows, Part::odd_rows};
}

std::vector<int> components_of(const Image &image) {
    std::vector<int> indices(image.component_count());
    std::iota(indices.begin(), indices.end(), 0);
    if (image.has_alpha_plane() || image.has_packed_alpha())
        indices.push_back(Image::kAlpha);
    return indices;
}

Component component_of(const Image &image, int index, Part part) {
    const Component whole = image.component(index);
    return part == Part::frame ? whole : field_of(whole, part == Part::odd_rows ? 1 : 0);
}

Plane extract_plane(Batch &batch, const Image &image, Part part, int index, Colours colours) {
    SplitPass pass{.sources = {component_of(image, index, part)}};
    if (colours == Colours::opposed && image.is_rgb())
        oppose(pass, image, index, part);
    pass.target = allocate_plane(batch, pass.sources[0].width, pass.sources[0].height, 16);
    pass.grid = stored_runs(pass.target);
    run(batch, pass);
    return pass.target;
}

Plane plane_of(Batch &batch, View view, int index, Colours colours) {
    const Image &image = view.frame.read(batch);
    const bool is_opposed = colours == Colours::opposed && image.is_rgb();
    const auto make = [&] {
        Batch own = batch.sibling();
        const Plane plane = extract_plane(own, image, view.part, index, colours);
        own.seal();
        return std::make_shared<CachedPlane>(CachedPlane{std::move(own), plane});
    };
    const auto cached = view.frame.pixels->cache.get<CachedPlane>(
        me::key_of(2 * index + (is_opposed ? 1 : 0), view.part), make);
    batch.follow(cached->batch);
    return cached->plane;
}

void pass_alpha_through(Batch &batch, const Image &source, const Image &target) {
    if (source.has_alpha_plane())
        batch.queue().copy(plane_copy(target, source, Image::kAlpha));
    else if (source.has_packed_alpha())
        copy_picture(batch, target, source);
}

} // namespace bw::temporal
