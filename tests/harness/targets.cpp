#include "tests/harness/targets.hpp"

#include "api/devices.hpp"
#include "base/error.hpp"
#include "opencl/device.hpp"
#include "tests/harness/opencl.hpp"

#include <blockwarp/blockwarp.hpp>

#include <hwy/targets.h>

#include <cstdlib>

namespace bw::test {

static bool is_set(const char *variable) {
    const char *value = std::getenv(variable);
    return value && std::string_view(value) == "1";
}

const std::string &missing_gpu() {
    static const std::string cause = [] {
        const bw_device_info first = blockwarp::devices().front();
        return std::string(first.usable ? "" : first.detail);
    }();
    return cause;
}

void require_gpu() {
    if (missing_gpu().empty())
        return;
    if (is_set("BLOCKWARP_REQUIRE_GPU"))
        FAIL() << "no GPU: " << missing_gpu();
    GTEST_SKIP() << "no GPU: " << missing_gpu();
}

void require_opencl() {
    try {
        // Kept to the end, so that the tests of one process share its programs.
        [[maybe_unused]] static const auto *const kept = new std::shared_ptr(opencl::open_device(
            0, is_set("BLOCKWARP_REQUIRE_GPU") ? opencl::Kind::gpu : opencl::Kind::any));
    } catch (const Error &error) {
        if (is_set("BLOCKWARP_REQUIRE_OPENCL") || is_set("BLOCKWARP_REQUIRE_GPU"))
            FAIL() << "no OpenCL: " << error.what();
        GTEST_SKIP() << "no OpenCL: " << error.what();
    }
}

static std::vector<Target> without_opencl(std::vector<Target> targets) {
    std::erase_if(targets, [](const Target &target) { return target.backend == Backend::opencl; });
    return targets;
}

std::vector<Target> fast_targets() {
    std::vector<Target> targets{{"cuda", Backend::cuda}, {"opencl", Backend::opencl}};
    for (const int64_t set : hwy::SupportedAndGeneratedTargets())
        targets.push_back({hwy::TargetName(set), Backend::cpu, set});
    return targets;
}

std::vector<Target> all_targets() {
    std::vector<Target> targets = fast_targets();
    targets.push_back({"reference", Backend::reference});
    return targets;
}

std::vector<Target> fast_jpeg_targets() {
    return without_opencl(fast_targets());
}

std::vector<Target> all_jpeg_targets() {
    return without_opencl(all_targets());
}

void TargetTest::SetUp() {
    if (GetParam().backend == Backend::cuda)
        require_gpu();
    if (GetParam().backend == Backend::opencl)
        require_opencl();
    hwy::SetSupportedTargetsForTest(GetParam().instruction_set);
}

void TargetTest::TearDown() {
    hwy::SetSupportedTargetsForTest(0);
}

std::string TargetTest::on_target(const std::string &options) {
    return options + ":backend=" + backend_name(GetParam().backend);
}

std::shared_ptr<BufferPool> TargetTest::open_pool() {
    return api::open_device({.backend = GetParam().backend}, nullptr, Log()).pool;
}

} // namespace bw::test
