// What a benchmark is: a function that reports rows. benchmarks.cpp lists them all.
#pragma once

#include <blockwarp/core.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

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

// One figure of ours, beside a peer's and a target.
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

struct Context {
    std::filesystem::path clip; // From --clip, or empty.
    std::function<void(const Row &)> report;
};

// Ends a benchmark that this machine cannot run, with the cause. Any other exception fails it.
class Skip : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

struct Benchmark {
    std::string_view name;
    void (*run)(const Context &context);
};

std::span<const Benchmark> benchmarks();

// A file or folder under BLOCKWARP_TEST_DATA; an empty path if it is not there.
std::filesystem::path find_test_data(std::string_view name);

// The function bw_bench_NAME of the module blockwarp-bench-NAME; null if that was not built.
void *find_peer_symbol(const std::string &name);
template <class Function>
Function *find_peer(const std::string &name) {
    return reinterpret_cast<Function *>(find_peer_symbol(name));
}

// Skips with the cause unless CUDA is usable; fails instead under BLOCKWARP_REQUIRE_GPU=1.
void require_gpu();

// A device as a row names it: this one, or the one that a search with these options runs on.
std::string device_name(const bw_device_info &info);
std::string device_name(const std::string &options);

} // namespace bw::bench
