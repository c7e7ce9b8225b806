// Sets up and runs the exhaustive pass without the engine around it.
#include "bench/bare_search.hpp"

#include "me_core/settings.hpp"

#include <fmt/core.h>

namespace bw::bench {

BareSearch::BareSearch(const std::shared_ptr<Device> &device, const Clip &clip,
                       const Variant &variant)
    : batch_(std::make_shared<BufferPool>(device), device->make_queue()) {
    for (const Gray &frame : clip.frames)
        planes_.push_back(variant.depth == 8 ? upload<uint8_t>(frame, variant.depth)
                                             : upload<uint16_t>(frame, variant.depth));
    const me::Settings settings = me::read_settings(variant.options);
    pass_.layout = me::make_layout(planes_[0].width, planes_[0].height, settings.block);
    pass_.model = me::cost_model(settings, variant.depth);
    pass_.range = settings.range;
    pass_.matches = batch_.allocate<me::Match>(me::slot_count(pass_.layout));
}

template <class Sample>
me::Plane BareSearch::upload(const Gray &frame, int depth) {
    const int stride = me::stored_side(frame.width);
    const int rows = me::stored_side(frame.height);
    std::vector<Sample> samples(static_cast<size_t>(stride) * rows);
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < stride; ++x)
            samples[y * stride + x] =
                frame.at(x - me::kPlaneMargin, y - me::kPlaneMargin) * 0x101 >> (16 - depth);

    const size_t bytes = samples.size() * sizeof(Sample);
    auto *stored = batch_.allocate<uint8_t>(bytes);
    queue().copy_bytes(stored, samples.data(), bytes);
    queue().finish();
    return {stored + sizeof(Sample) * me::kPlaneMargin * (stride + 1), stride, frame.width,
            frame.height, depth};
}

me::ExhaustivePass BareSearch::pass(int pair) const {
    const size_t first = pair % (planes_.size() - 1);
    me::ExhaustivePass pass = pass_;
    pass.reference = planes_[first];
    pass.current = planes_[first + 1];
    return pass;
}

void BareSearch::run(int pair) const {
    bw::run(batch_, pass(pair));
}

std::vector<me::Match> BareSearch::matches() const {
    std::vector<me::Match> all(me::ctu_count(pass_.layout) * pass_.layout.slots);
    queue().copy_bytes(all.data(), pass_.matches, all.size() * sizeof(me::Match));
    queue().finish();
    return all;
}

void BareSearch::check_against(const BareSearch &other) const {
    run(0);
    other.run(0);
    const std::vector<me::Match> ours = matches();
    const std::vector<me::Match> theirs = other.matches();
    const me::Layout &layout = pass_.layout;
    for (int i = 0; i < std::ssize(ours); ++i) {
        const int ctu = i / layout.slots;
        const me::PredictionUnit unit = me::unit_at(layout, ctu % layout.ctu_columns,
                                                    ctu / layout.ctu_columns, i % layout.slots);
        const auto [x, y, width, height] = unit.area;
        if (unit.exists &&
            (ours[i].cost != theirs[i].cost || !me::same_vector(ours[i].vector, theirs[i].vector)))
            throw std::runtime_error(
                fmt::format("backend={} and backend={} differ on the {}x{} PU at ({}, {})",
                            backend_name(batch_.device().backend()),
                            backend_name(other.batch_.device().backend()), width, height, x, y));
    }
}

double BareSearch::differences() const {
    const double side = 2 * pass_.range + 1;
    return side * side * pass_.layout.width * pass_.layout.height;
}

} // namespace bw::bench
