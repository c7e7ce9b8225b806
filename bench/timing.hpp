// Medians of repeated measurements.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace bw::bench {

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// Of measure(0) to measure(runs - 1).
template <class Measure>
double median_of(int runs, const Measure &measure) {
    std::vector<double> values(runs);
    for (int run = 0; run < runs; ++run)
        values[run] = measure(run);
    return median(std::move(values));
}

template <class Work>
double seconds_of(const Work &work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Of work(0) to work(runs - 1), on the wall clock. The caller has warmed up, by checking outputs.
template <class Work>
double median_seconds(int runs, const Work &work) {
    return median_of(runs, [&](int run) { return seconds_of([&] { work(run); }); });
}

} // namespace bw::bench
