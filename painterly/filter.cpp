#include "painterly/filter.hpp"

#include "painterly/plan.hpp"
#include "painterly/settings.hpp"

namespace bw::paint {
namespace {

class OilPaint final : public Filter {
public:
    explicit OilPaint(const OptionValues &values) : brush_(read_brush(values)) {}

    void queue(Batch &batch, const Window<Frame> &frames, int /*phase*/,
               const FilterTarget &target) const override {
        const Image &source = frames[0].read(batch);
        queue_fields(batch, source, opacity_on_device(batch, source, source), target.image, brush_);
        if (source.has_alpha_plane())
            batch.queue().copy(plane_copy(target.image, source, Image::kAlpha));
    }

private:
    Brush brush_;
};

} // namespace

// A GPU gives each column one thread for the default brush, and several for the trial's.
const FilterType kFilter{.name = "oilpaint",
                         .help = "Make an oil painting on the GPU or the CPU.",
                         .options = option_table,
                         .make = make_filter<OilPaint>,
                         .trial_options = "radius=20:softness=0.5"};

} // namespace bw::paint
