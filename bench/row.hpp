// One figure of ours, beside a peer's and a target.
#pragma once

#include <optional>
#include <string>

namespace bw::bench {

enum class Better { higher, lower };

struct Target {
    enum Kind {
        ours,      // Our figure is `bound` or better.
        ratio,     // The ratio is `bound` or more.
        shortfall, // Our figure is worse than the peer's by `bound` at most.
    };
    Kind kind;
    double bound;
};

struct Row {
    std::string name; // The benchmark's own is put before it. May be empty.
    double ours = 0;
    std::optional<double> peer;
    std::string against; // Whose figure `peer` is.
    std::string unit;
    Better better = Better::higher;
    std::optional<Target> target;
    std::string device;
    std::string input;
};

// Above 1 if ours is the better, whichever way the unit runs. Nothing without a peer.
std::optional<double> ratio_of(const Row &row);

// Both need a row that has a target.
bool meets_target(const Row &row);
std::string describe_target(const Row &row);

} // namespace bw::bench
