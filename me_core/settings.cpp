#include "me_core/settings.hpp"

#include "base/fail.hpp"
#include "me_core/dump/dump.hpp"

#include <cmath>

namespace bw::me {
namespace {

Option choice(const char *name, const char *default_value, const char *help,
              std::vector<Choice> choices, bw_option_type type = BW_OPTION_CHOICE) {
    return {name, type, default_value, help, 0, 0, std::move(choices)};
}

Option alias(const char *name, const char *help, const char *of) {
    return {.name = name, .help = help, .alias_of = of};
}

// Choices that have an enum are in its order.
std::vector<Option> own_options() {
    const char *as_pyramid = "the same as search=pyramid";
    return {
        choice("search", "pyramid", "how vectors are found",
               {{"pyramid", "coarse to fine"}, {"full", "every whole-pixel vector in range"}}),
        {"range", BW_OPTION_INTEGER, nullptr,
         "longest vector component in pixels; 256 for pyramid and 32 for full", 1, kMaxRange},
        choice("block", "tree", "the blocks that get a vector",
               {{"tree", "the best HEVC partition of each 64x64 CTU"},
                {"4", "a grid of 4x4"},
                {"8", "a grid of 8x8"},
                {"16", "a grid of 16x16"},
                {"32", "a grid of 32x32"},
                {"64", "a grid of 64x64"}}),
        choice("subpel", "4", "steps per pixel",
               {{"4", "quarter pixels"}, {"2", "half pixels"}, {"1", "whole pixels"}}),
        choice("goal", "motion", "what makes a vector the best",
               {{"motion", "it follows what really moved"},
                {"coding", "it has the least distortion + lambda * bits"}}),
        choice("metric", "sad", "the distortion that is reported, and that goal=coding minimises",
               {{"sad", "sum of absolute differences"},
                {"ssd", "sum of squared differences"},
                {"satd", "halved sum of 4x4 Hadamard transforms"}}),
        {"qp", BW_OPTION_INTEGER, "27", "sets lambda as an HEVC encoder would", 0, 51},
        {"rate_weight", BW_OPTION_REAL, nullptr,
         "lambda itself, in place of qp; 0 with goal=coding is pure block matching", 0,
         kMaxRateWeight},
        choice("dir", "prev", "which neighbours are references",
               {{"prev", "earlier frames"},
                {"next", "later frames"},
                {"both", "earlier and later frames"}}),
        {"refs", BW_OPTION_INTEGER, "1", "references in each direction", 1, 4},
        {"dump", BW_OPTION_PATH, nullptr, "write the vectors to a .csv, .jsonl, .npy or .flo file"},
        choice("dump_pus", "chosen", "the blocks that a field and its .csv or .jsonl list",
               {{"chosen", "the chosen partition"}, {"all", "every PU of the tree"}}),
        choice("draw", "none", "overlays, joined by +",
               {{"none", "no overlay"},
                {"arrows", "the vectors"},
                {"blocks", "the partition"},
                {"flow", "direction and speed on a colour wheel"},
                {"cost", "a heat map of the cost"}},
               BW_OPTION_FLAGS),
        choice("show", "source", "the picture under the overlay",
               {{"source", "the frame itself"},
                {"prediction", "the references, moved by the vectors"},
                {"residual", "the frame less its prediction"}}),
        choice("method", nullptr,
               "search as mestimate does: 16x16, range 7, both directions, whole pixels, pure SAD",
               {{"esa", "the same as search=full"},
                {"tss", as_pyramid},
                {"tdls", as_pyramid},
                {"ntss", as_pyramid},
                {"fss", as_pyramid},
                {"ds", as_pyramid},
                {"hexbs", as_pyramid},
                {"epzs", as_pyramid},
                {"umh", as_pyramid}}),
        alias("mb_size", "mestimate's name for block", "block"),
        alias("search_param", "mestimate's name for range", "range"),
        {"cut_threshold", BW_OPTION_REAL, "0.5", "the cut_score from which scene_cut is set", 0, 1},
    };
}

void apply_mestimate_method(OptionValues &values) {
    const std::string_view search = values.text("method") == "esa" ? "full" : "pyramid";
    values.suggest("search", search);
    if (values.text("search") != search)
        fail(BW_ERROR_OPTION, "method={} means search={}, so it cannot go with search={}",
             values.text("method"), search, values.text("search"));
    values.suggest("block", "16");
    values.suggest("range", "7");
    values.suggest("dir", "both");
    values.suggest("subpel", "1");
    values.suggest("goal", "coding");
    if (!values.has("qp"))
        values.suggest("rate_weight", "0");
}

void check_dump(const Settings &settings) {
    if (settings.dump.empty() || !is_dense(dump_format(settings.dump)))
        return;
    if (settings.direction == Direction::both || settings.references > 1)
        fail(BW_ERROR_OPTION,
             "dump={}: .npy and .flo hold one vector a place, so they take dir=prev or dir=next "
             "with refs=1; .csv and .jsonl hold more",
             settings.dump);
}

} // namespace

const OptionTable &option_table() {
    static const OptionTable table(with_device_options(own_options()));
    return table;
}

Settings read_settings(std::string_view options) {
    OptionValues values(option_table(), options);
    if (values.has("method"))
        apply_mestimate_method(values);
    values.suggest("range", values.text("search") == "full" ? "32" : "256");

    Settings settings{
        .search = values.choice<SearchMethod>("search"),
        .range = values.integer("range"),
        .block = values.text("block") == "tree" ? 0 : values.integer("block"),
        .subpel = values.integer("subpel"),
        .goal = values.choice<Goal>("goal"),
        .metric = values.choice<Metric>("metric"),
        .lambda = values.has("rate_weight") ? values.real("rate_weight")
                                            : lambda_of_qp(values.integer("qp")),
        .direction = values.choice<Direction>("dir"),
        .references = values.integer("refs"),
        .dump = std::string(values.text("dump")),
        .all_pus = values.text("dump_pus") == "all",
        .draw = {.arrows = values.flag("draw", "arrows"),
                 .blocks = values.flag("draw", "blocks"),
                 .flow = values.flag("draw", "flow"),
                 .cost = values.flag("draw", "cost")},
        .show = values.choice<Show>("show"),
        .cut_threshold = values.real("cut_threshold"),
        .device = read_device_options(values),
    };
    check_dump(settings);
    return settings;
}

double lambda_of_qp(int qp) {
    return std::sqrt(0.57 * std::exp2((qp - 12) / 3.0));
}

// The weight is rounded at 8 bits, where no qp comes near a tie, and then scaled exactly.
CostModel cost_model(Metric metric, double lambda, int depth) {
    const bool squared = metric == kSsd;
    const auto weight =
        static_cast<uint64_t>(std::llround(256 * (squared ? lambda * lambda : lambda)));
    return {metric, weight << ((depth - 8) * (squared ? 2 : 1))};
}

} // namespace bw::me
