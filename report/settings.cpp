#include "report/settings.hpp"

#include "base/fail.hpp"
#include "report/dump/format.hpp"

#include <algorithm>

namespace bw::report {
namespace {

// FFmpeg takes options by position, so these keep their places among the search's.
std::vector<Option> all_options() {
    std::vector<Option> options = me::search_options();
    const auto before = [&](std::string_view name) {
        return std::ranges::find(options, name, &Option::name);
    };
    options.insert(before("dump_pus"), {"dump", BW_OPTION_PATH, nullptr,
                                        "write the vectors to a .csv, .jsonl, .npy or .flo file"});
    options.insert(before("method"),
                   {choice("draw", "none", "overlays, joined by +",
                           {{"none", "no overlay"},
                            {"arrows", "the vectors"},
                            {"blocks", "the partition"},
                            {"flow", "direction and speed on a colour wheel"},
                            {"cost", "a heat map of the cost"},
                            {"confidence", "a heat map of how far the vectors can be trusted"}},
                           BW_OPTION_FLAGS),
                    choice("show", "source", "the picture under the overlay",
                           {{"source", "the frame itself"},
                            {"prediction", "the references, moved by the vectors"},
                            {"residual", "the frame less its prediction"}})});
    return options;
}

} // namespace

const OptionTable &option_table() {
    static const OptionTable table(all_options());
    return table;
}

Settings read_settings(std::string_view options) {
    const OptionValues values(option_table(), options);
    Settings settings{.search = me::read_settings(values),
                      .dump = std::string(values.text("dump")),
                      .draw = {.arrows = values.flag("draw", "arrows"),
                               .blocks = values.flag("draw", "blocks"),
                               .flow = values.flag("draw", "flow"),
                               .cost = values.flag("draw", "cost"),
                               .confidence = values.flag("draw", "confidence")},
                      .show = values.choice<Show>("show")};
    if (settings.draw.cost && settings.draw.confidence)
        fail(BW_ERROR_OPTION, "draw={}: cost and confidence are both heat maps, so take one",
             values.text("draw"));
    const Reach references = settings.search.references;
    if (!settings.dump.empty() && dense_step(dump_format(settings.dump)) > 0 &&
        references.earlier + references.later > 1)
        fail(BW_ERROR_OPTION,
             "dump={}: .npy and .flo hold one vector a place, so they take dir=prev or dir=next "
             "with refs=1; .csv and .jsonl hold more",
             settings.dump);
    return settings;
}

} // namespace bw::report
