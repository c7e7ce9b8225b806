#include "painterly/settings.hpp"

#include "base/fail.hpp"

#include <cmath>

namespace bw::paint {
namespace {

std::vector<Option> own_options() {
    return {
        {"radius", BW_OPTION_INTEGER, "5", "size of the brush: a square of side 2 * radius + 1", 1,
         kMaxRadius},
        {"levels", BW_OPTION_INTEGER, "20", "intensity bins; fewer give softer, blurred strokes", 2,
         kMaxLevels},
        {"softness", BW_OPTION_REAL, "0",
         "blends in nearly-fullest bins, which calms flicker in video", 0, 1},
    };
}

Brush read_brush(const OptionValues &values) {
    return {.radius = values.integer("radius"),
            .levels = values.integer("levels"),
            .softness = static_cast<int>(std::lround(kFullSoftness * values.real("softness")))};
}

} // namespace

const OptionTable &option_table() {
    static const OptionTable table(with_device_options(own_options()));
    return table;
}

Settings read_settings(std::string_view options) {
    const OptionValues values(option_table(), options);
    return {read_brush(values), read_device_options(values)};
}

Brush adjusted(Brush brush, std::string_view options) {
    const OptionValues values(option_table(), options);
    for (const Option &fixed : with_device_options({}))
        if (values.has(fixed.name))
            fail(BW_ERROR_OPTION, "{}: only radius, levels and softness can change while running",
                 fixed.name);
    const Brush given = read_brush(values);
    return {.radius = values.has("radius") ? given.radius : brush.radius,
            .levels = values.has("levels") ? given.levels : brush.levels,
            .softness = values.has("softness") ? given.softness : brush.softness};
}

} // namespace bw::paint
