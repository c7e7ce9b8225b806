// Motion estimation's options: their table, and their values once checked.
#pragma once

#include "base/options.hpp"
#include "me_core/cost.h"
#include "runtime/device_options.hpp"
#include "runtime/window.hpp"

namespace bw::me {

enum class SearchMethod { pyramid, full };
enum class Goal { motion, coding };
enum class Dense { on_request, never, always };

constexpr int kDefaultRange = 256; // Of search=pyramid.

struct Settings {
    SearchMethod search;
    int range;
    int block;  // 0 for the tree.
    int subpel; // Steps per pixel.
    Goal goal;
    Metric metric;
    double lambda; // For SAD at 8 bits.
    Reach references;
    bool all_pus;
    double cut_threshold;
    Dense dense;
    int dense_step; // Pixels between the dense vectors of a field; 0 for none.
    DeviceOptions device;
};

// The rows of an option table.
std::vector<Option> search_options();

// Both throw BW_ERROR_OPTION, naming the option and what it allows.
Settings read_settings(std::string_view options);
Settings read_settings(OptionValues values); // Of a table that has those rows.

// For SAD at 8 bits.
double lambda_of_qp(int qp);

// For samples of `depth` bits.
CostModel cost_model(Metric metric, double lambda, int depth);

inline CostModel cost_model(const Settings &settings, int depth) {
    return cost_model(settings.metric, settings.lambda, depth);
}

} // namespace bw::me
