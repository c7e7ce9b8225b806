// Motion estimation's options: their table, and their values once checked.
#pragma once

#include "base/options.hpp"
#include "me_core/cost.h"
#include "runtime/device_options.hpp"

#include <string>

namespace bw::me {

enum class SearchMethod { pyramid, full };
enum class Goal { motion, coding };
enum class Direction { previous, next, both };
enum class Show { source, prediction, residual };

struct Drawing {
    bool arrows = false, blocks = false, flow = false, cost = false;
};

struct Settings {
    SearchMethod search;
    int range;
    int block;  // 0 for the tree.
    int subpel; // Steps per pixel.
    Goal goal;
    Metric metric;
    double lambda; // For SAD at 8 bits.
    Direction direction;
    int references; // In each direction.
    std::string dump;
    bool all_pus;
    Drawing draw;
    Show show;
    double cut_threshold;
    DeviceOptions device;
};

const OptionTable &option_table();

// Throws BW_ERROR_OPTION, naming the option and what it allows.
Settings read_settings(std::string_view options);

// For SAD at 8 bits.
double lambda_of_qp(int qp);

// For samples of `depth` bits.
CostModel cost_model(Metric metric, double lambda, int depth);

inline CostModel cost_model(const Settings &settings, int depth) {
    return cost_model(settings.metric, settings.lambda, depth);
}

} // namespace bw::me
