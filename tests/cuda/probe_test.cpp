// Whether a GPU can run the build's kernels, and what a user is told if it cannot.
#include "cuda/probe.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>

namespace bw::test {
namespace {

using cuda::explain;
using testing::ContainsRegex;

TEST(CudaProbe, NamesCodeThatIsForAnOlderGpu) {
    EXPECT_EQ(explain({cudaSuccess, 89}, 89, 13000), "compute capability 8.9");
    EXPECT_EQ(explain({cudaSuccess, 75}, 120, 13000), "compute capability 12.0, with code for 7.5");
}

TEST(CudaProbe, TellsAnOldGpuFromAnOldDriver) {
    EXPECT_EQ(explain({cudaErrorNoKernelImageForDevice}, 61, 13000),
              "compute capability 6.1, but blockwarp needs 7.5 (Turing) or later");
    EXPECT_THAT(explain({cudaErrorUnsupportedPtxVersion}, 87, 12020),
                ContainsRegex("driver of CUDA 12.2; update the driver, or .*ARCHITECTURES=87$"));
}

// The driver reads its variables once, so each of these tests needs a new process.
class CudaProbeOfPtx : public testing::Test {
protected:
    void SetUp() override {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        // The new process comes here too, and must leave the driver alone until it has set them.
        if (GTEST_FLAG_GET(internal_run_death_test).empty())
            require_gpu();
    }

    [[noreturn]] static void report_with(std::initializer_list<const char *> variables) {
        for (const char *variable : variables)
            setenv(variable, "1", 1);
        const bw_device_info gpu = blockwarp::devices().front();
        std::cerr << "usable=" << gpu.usable << ": " << gpu.detail << "\n"
                  << "engine=" << error_of([] { blockwarp::MotionEstimator("backend=cuda"); })
                  << "\n";
        std::_Exit(0);
    }
};

TEST_F(CudaProbeOfPtx, FindsItWhereMachineCodeIsOfNoUse) {
    EXPECT_EXIT(report_with({"CUDA_FORCE_PTX_JIT"}), testing::ExitedWithCode(0),
                "usable=1: .*engine=\n");
}

TEST_F(CudaProbeOfPtx, GivesTheDriversCauseIfItCannotBeCompiled) {
    EXPECT_EXIT(report_with({"CUDA_FORCE_PTX_JIT", "CUDA_DISABLE_PTX_JIT", "CUDA_CACHE_DISABLE"}),
                testing::ExitedWithCode(0),
                "usable=0: .*cannot load.*JIT.*engine=.*CUDA cannot be used: .*cannot load.*JIT");
}

} // namespace
} // namespace bw::test
