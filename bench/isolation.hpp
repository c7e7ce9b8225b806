// Runs a benchmark in a process of its own, so that a crash, a hang or a spoilt CUDA context ends
// that one alone, and none sees the memory or the threads of another.
#pragma once

#include "bench/benchmark.hpp"

#include <nlohmann/json.hpp>

namespace bw::bench {

// A row as --json writes it. One with "skipped" or "failed" gives the cause, and has no figures.
using Record = nlohmann::ordered_json;

// Passes each record on as it arrives. The caller must have started no thread, and not CUDA.
void run_isolated(const Benchmark &benchmark, const std::filesystem::path &clip,
                  unsigned timeout_seconds, const std::function<void(const Record &)> &take);

} // namespace bw::bench
