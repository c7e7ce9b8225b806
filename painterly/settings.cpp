#include "painterly/settings.hpp"

#include <cmath>

namespace bw::paint {

const OptionTable &option_table() {
    static const OptionTable table(with_device_options({
        adjustable({"radius", BW_OPTION_INTEGER, "5",
                    "size of the brush: a square of side 2 * radius + 1", 1, kMaxRadius}),
        adjustable({"levels", BW_OPTION_INTEGER, "20",
                    "intensity bins; fewer give softer, blurred strokes", 2, kMaxLevels}),
        adjustable({"softness", BW_OPTION_REAL, "0",
                    "blends in nearly-fullest bins, which calms flicker in video", 0, 1}),
    }));
    return table;
}

Brush read_brush(const OptionValues &values) {
    return {.radius = values.integer("radius"),
            .levels = values.integer("levels"),
            .softness = static_cast<int>(std::lround(kFullSoftness * values.real("softness")))};
}

} // namespace bw::paint
