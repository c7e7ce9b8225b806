// Motion and paint on OpenCL, with each of their allocations and launches failing in turn.
#include "opencl/loader.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/opencl.hpp"
#include "tests/painterly/painting.hpp"

#include <gmock/gmock.h>

#include <atomic>

namespace bw::test {
namespace {

enum class Call { allocation, launch };

opencl::Functions driver;
std::atomic<int> calls_to_spare = -1;
std::atomic<int> buffers_held = 0;
Call failing;

bool strikes(Call call) {
    return call == failing && calls_to_spare-- == 0;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void *host,
                     cl_int *status) {
    if (strikes(Call::allocation)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    ++buffers_held;
    return driver.CreateBuffer(context, flags, bytes, host, status);
}

cl_int release_buffer(cl_mem buffer) {
    --buffers_held;
    return driver.ReleaseMemObject(buffer);
}

template <class... Arguments>
cl_int launch(Arguments... arguments) {
    return strikes(Call::launch) ? CL_OUT_OF_RESOURCES : driver.EnqueueNDRangeKernel(arguments...);
}

class OpenClFault : public testing::TestWithParam<Call> {
protected:
    void SetUp() override {
        require_opencl();
        if (IsSkipped() || HasFailure())
            return;
        failing = GetParam();
        table_ = const_cast<opencl::Functions *>(&opencl::cl());
        driver = *table_;
        table_->CreateBuffer = create_buffer;
        table_->ReleaseMemObject = release_buffer;
        table_->EnqueueNDRangeKernel = launch;
    }

    void TearDown() override {
        if (table_)
            *table_ = driver;
    }

    // `job` checks its own result. It is repeated until the fault lies beyond its last call.
    static void fail_each_call(const std::function<void()> &job) {
        const char *cause = failing == Call::launch ? "^-5: OpenCL failed to .*out of resources"
                                                    : "^(-4: .*out of device memory.*)?$";
        int calls = 0;
        for (bool struck = true; struck && !HasFailure(); calls += struck) {
            SCOPED_TRACE(fmt::format("at call {}", calls));
            calls_to_spare = calls;
            const std::string error = error_of(job);
            struck = calls_to_spare.exchange(-1) < 0;
            EXPECT_THAT(error, testing::ContainsRegex(struck ? cause : "^$"));
            EXPECT_EQ(buffers_held, 0);
        }
        EXPECT_GT(calls, 0);
    }

private:
    opencl::Functions *table_ = nullptr;
};

INSTANTIATE_TEST_SUITE_P(, OpenClFault, testing::Values(Call::allocation, Call::launch),
                         [](const testing::TestParamInfo<Call> &call) {
                             return call.param == Call::launch ? "launch" : "allocation";
                         });

TEST_P(OpenClFault, InASearchIsReportedAndLeaksNothing) {
    std::vector<TestPicture> frames;
    frames.emplace_back(Shape{72, 40}, texture(1, 8));
    frames.emplace_back(Shape{72, 40}, texture(1, 8, 2, -1));
    const std::string options = "range=2:search=full:goal=coding";
    const auto expected = run_stream(options + ":backend=cpu", frames);
    // It holds the trial of the device, and keeps the programs built between attempts.
    const blockwarp::MotionEstimator keeper(options + ":backend=opencl");
    fail_each_call([&] {
        EXPECT_TRUE(same_field(run_stream(options + ":backend=opencl", frames).at(1), expected[1]));
    });
}

TEST_P(OpenClFault, InPaintingIsReportedAndLeaksNothing) {
    const Shape shape{90, 70, 8, BW_FORMAT_YUV420};
    const TestPicture expected = painted("backend=cpu", shape, texture(1, 8));
    const blockwarp::OilPainter keeper("backend=opencl");
    fail_each_call([&] {
        EXPECT_TRUE(same_bytes(painted("backend=opencl", shape, texture(1, 8)), expected));
    });
}

} // namespace
} // namespace bw::test
