// Finds the data, the peers and the devices that benchmarks need.
#include "bench/benchmark.hpp"

#include <blockwarp/blockwarp.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

namespace bw::bench {

std::filesystem::path find_test_data(std::string_view name) {
    const char *folder = std::getenv("BLOCKWARP_TEST_DATA");
    if (!folder || !*folder)
        return {};
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    return std::filesystem::exists(path) ? path : std::filesystem::path();
}

void *find_peer_symbol(const std::string &name) {
    const std::filesystem::path programs =
        std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const auto path = programs / fmt::format("../lib/blockwarp-bench-{}.so", name);
    void *module = dlopen(path.c_str(), RTLD_NOW);
    return module ? dlsym(module, ("bw_bench_" + name).c_str()) : nullptr;
}

void require_gpu() {
    try {
        // Kept, so that the context starts only once.
        static const blockwarp::MotionEstimator engine("backend=cuda");
    } catch (const blockwarp::Error &error) {
        const char *required = std::getenv("BLOCKWARP_REQUIRE_GPU");
        if (error.status() != BW_ERROR_UNAVAILABLE || (required && required == std::string("1")))
            throw;
        throw Skip(error.what());
    }
}

std::string device_name(const bw_device_info &info) {
    return fmt::format("{} ({})", info.name, info.detail);
}

std::string device_name(const std::string &options) {
    return device_name(blockwarp::MotionEstimator(options).device_info());
}

} // namespace bw::bench
