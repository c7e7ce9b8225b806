#include "temporal/interpolate/options.hpp"

#include "runtime/device_options.hpp"

namespace bw::temporal {
namespace {

// minterpolate's options, accepted so that its command lines run. They change nothing.
Option accepted(const char *name, std::initializer_list<const char *> values) {
    std::vector<Choice> choices;
    for (const char *value : values)
        choices.push_back({value, "accepted"});
    return choice(name, nullptr, "minterpolate's; it changes nothing", choices);
}

Option accepted(const char *name, double least, double most) {
    return {name, BW_OPTION_INTEGER, nullptr, "minterpolate's; it changes nothing", least, most};
}

} // namespace

// In minterpolate's order, since FFmpeg takes options by position.
const OptionTable &interpolate_options() {
    static const OptionTable table(with_device_options({
        {"fps", BW_OPTION_RATE, "60", "the output's frame rate", 0.001, 100'000},
        choice("mi_mode", "mci", "how a new frame is made",
               {{"mci", "along the motion"},
                {"blend", "as a mix of two frames"},
                {"dup", "as a copy of the nearer frame"}}),
        accepted("mc_mode", {"obmc", "aobmc"}),
        accepted("me_mode", {"bidir", "bilat"}),
        accepted("me", {"esa", "tss", "tdls", "ntss", "fss", "ds", "hexbs", "epzs", "umh"}),
        accepted("mb_size", 4, 16),
        accepted("search_param", 4, 65'536),
        accepted("vsbmc", 0, 1),
        choice(
            "scd", "fdiff", "whether to look for scene cuts",
            {{"fdiff", "repeat the nearer frame across a cut"}, {"none", "interpolate across it"}}),
        {"scd_threshold", BW_OPTION_REAL, "10", "a higher one finds fewer cuts", 0, 100},
        choice("repeats", "keep", "what a repeated frame means",
               {{"keep", "that the picture stands still"},
                {"skip", "a missing frame, for up to three in a row"}}),
    }));
    return table;
}

InterpolateSettings read_interpolate_settings(const OptionValues &values) {
    const double threshold = values.real("scd_threshold");
    return {.rate = values.rate("fps"),
            .mixing = values.choice<Mixing>("mi_mode"),
            .finds_cuts = values.text("scd") == "fdiff",
            .skips_repeats = values.text("repeats") == "skip",
            .cut_threshold = threshold / (threshold + 10)};
}

} // namespace bw::temporal
