#include "me_core/settings.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <cmath>

namespace bw::me {
namespace {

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
        choice("dump_pus", "chosen", "the blocks that a field and its .csv or .jsonl list",
               {{"chosen", "the chosen partition"}, {"all", "every PU of the tree"}}),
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
        choice("dense", "auto", "a vector for each pixel, with goal=motion and block=tree",
               {{"auto", "in .flo, .npy and draw=flow"},
                {"0", "never: those give the blocks' vectors"},
                {"1", "in a field's flow too"}}),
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

} // namespace

std::vector<Option> search_options() {
    return with_device_options(own_options());
}

Settings read_settings(std::string_view options) {
    static const OptionTable table(search_options());
    return read_settings(OptionValues(table, options));
}

Settings read_settings(OptionValues values) {
    if (values.has("method"))
        apply_mestimate_method(values);
    values.suggest("range", values.text("search") == "full" ? "32" : std::to_string(kDefaultRange));
    const auto references_unless = [&](std::string_view other_way) {
        return values.text("dir") == other_way ? 0 : values.integer("refs");
    };

    const bool can_be_dense = values.text("goal") == "motion" && values.text("block") == "tree";
    const Dense dense = can_be_dense ? values.choice<Dense>("dense") : Dense::never;

    return {
        .search = values.choice<SearchMethod>("search"),
        .range = values.integer("range"),
        .block = values.text("block") == "tree" ? 0 : values.integer("block"),
        .subpel = values.integer("subpel"),
        .goal = values.choice<Goal>("goal"),
        .metric = values.choice<Metric>("metric"),
        .lambda = values.has("rate_weight") ? values.real("rate_weight")
                                            : lambda_of_qp(values.integer("qp")),
        .references = {references_unless("next"), references_unless("prev")},
        .all_pus = values.text("dump_pus") == "all",
        .cut_threshold = values.real("cut_threshold"),
        .dense = dense,
        .dense_step = dense == Dense::always ? 1 : 0,
        .device = read_device_options(values),
    };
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
