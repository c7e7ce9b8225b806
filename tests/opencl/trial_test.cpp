// A driver that gives wrong results is refused. The mock is the real driver under another name,
// with one bit of all that it downloads flipped.
#include "opencl/loader.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/opencl.hpp"
#include "tests/painterly/painting.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace bw::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

opencl::Functions driver;
struct Mock {
    std::string version = "1.0";
    bool corrupts = false, runs_out = false, is_gpu = false;
    int launches = 0;
} mock;

cl_int describe(cl_device_id device, cl_device_info which, std::size_t room, void *value,
                std::size_t *bytes) {
    if (which == CL_DEVICE_TYPE && mock.is_gpu) {
        *static_cast<cl_device_type *>(value) = CL_DEVICE_TYPE_GPU;
        return CL_SUCCESS;
    }
    if (which != CL_DEVICE_NAME && which != CL_DRIVER_VERSION)
        return driver.GetDeviceInfo(device, which, room, value, bytes);
    const std::string answer = which == CL_DEVICE_NAME ? "Mock 3000" : mock.version;
    if (bytes)
        *bytes = answer.size();
    answer.copy(static_cast<char *>(value), room);
    return CL_SUCCESS;
}

template <class... Rest>
cl_int download(cl_command_queue queue, cl_mem buffer, cl_bool /*blocks*/, std::size_t offset,
                std::size_t bytes, void *to, Rest... rest) {
    const cl_int status =
        driver.EnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, to, rest...);
    if (mock.corrupts) // A sample of a picture, or a field's mean motion.
        *static_cast<uint8_t *>(to) ^= 1;
    return status;
}

template <class... Arguments>
cl_int launch(Arguments... arguments) {
    ++mock.launches;
    return mock.runs_out ? CL_OUT_OF_RESOURCES : driver.EnqueueNDRangeKernel(arguments...);
}

class OpenClTrial : public testing::Test {
protected:
    void SetUp() override {
        require_opencl();
        if (IsSkipped() || HasFailure())
            return;
        mock = {};
        table_ = const_cast<opencl::Functions *>(&opencl::cl());
        driver = *table_;
        table_->GetDeviceInfo = describe;
        table_->EnqueueReadBuffer = download;
        table_->EnqueueNDRangeKernel = launch;
        setenv("XDG_CACHE_HOME", cache_.c_str(), 1);
    }

    void TearDown() override {
        if (!table_)
            return;
        *table_ = driver;
        mock = {};
        setenv("XDG_CACHE_HOME", real_cache_.c_str(), 1);
        std::filesystem::remove_all(cache_);
    }

    static std::string search_error() {
        return error_of([] {
            blockwarp::MotionEstimator("backend=opencl:search=full:goal=coding:block=64:subpel=1");
        });
    }

    static std::string paint_error() {
        return error_of([] { blockwarp::OilPainter("backend=opencl"); });
    }

    static bw_device_info listed() {
        const std::vector<bw_device_info> devices = blockwarp::devices();
        return *std::ranges::find(devices, std::string("opencl"), &bw_device_info::backend);
    }

private:
    opencl::Functions *table_ = nullptr;
    std::string cache_ = testing::TempDir() + "trials" + std::to_string(getpid());
    std::string real_cache_ = getenv("XDG_CACHE_HOME") ? getenv("XDG_CACHE_HOME") : "";
};

TEST_F(OpenClTrial, IsHeldOnceForEachDriver) {
    EXPECT_EQ(paint_error(), "");
    EXPECT_GT(std::exchange(mock.launches, 0), 0);
    EXPECT_EQ(paint_error(), "");
    EXPECT_EQ(mock.launches, 0);
    mock.version = "1.1";
    EXPECT_EQ(paint_error(), "");
    EXPECT_GT(mock.launches, 0);
}

TEST_F(OpenClTrial, RefusesADeviceByNameForEveryEngineUntilItsDriverChanges) {
    EXPECT_EQ(paint_error(), "");
    mock.corrupts = true;
    EXPECT_TRUE(listed().usable);
    const auto refusal = AllOf(HasSubstr("Mock 3000"), HasSubstr("wrong motion vectors"));
    EXPECT_THAT(search_error(), refusal);

    mock = {};
    EXPECT_THAT(search_error(), refusal);
    EXPECT_THAT(paint_error(), refusal);
    EXPECT_EQ(mock.launches, 0);
    EXPECT_FALSE(listed().usable);
    EXPECT_THAT(listed().detail, HasSubstr("wrong motion vectors"));

    mock.version = "1.1";
    EXPECT_TRUE(listed().usable);
    EXPECT_EQ(search_error(), "");
}

TEST_F(OpenClTrial, DoesNotHoldAnErrorAgainstTheDevice) {
    mock.runs_out = true;
    EXPECT_THAT(paint_error(), HasSubstr("out of resources"));
    mock.runs_out = false;
    EXPECT_EQ(paint_error(), "");
}

TEST_F(OpenClTrial, MakesAutoWarnAndPassOverTheGpuEachTime) {
    if (missing_gpu().empty())
        GTEST_SKIP() << "backend=auto takes CUDA here";
    std::vector<std::string> warnings;
    const auto chosen = [&] {
        warnings.clear();
        const bw_host host{.size = sizeof host,
                           .log =
                               [](void *list, bw_log_level level, const char *message) {
                                   if (level == BW_LOG_WARNING)
                                       static_cast<decltype(warnings) *>(list)->emplace_back(
                                           message);
                               },
                           .log_opaque = &warnings};
        return std::string(blockwarp::OilPainter("", &host).device_info().backend);
    };
    mock.is_gpu = true;
    EXPECT_EQ(chosen(), "opencl");
    EXPECT_THAT(warnings, testing::IsEmpty());

    mock.version = "1.1";
    mock.corrupts = true;
    for (int run = 0; run < 2; ++run) {
        EXPECT_EQ(chosen(), "cpu");
        EXPECT_THAT(warnings,
                    Contains(AllOf(HasSubstr("Mock 3000"), HasSubstr("wrong oilpaint pictures"))));
    }
}

} // namespace

// The linker sends the library's calls here, so that the mock GPU has a device file.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real_access(const char *path, int mode);
extern "C" int __wrap_access(const char *path, int mode) {
    return mock.is_gpu && std::strcmp(path, "/dev/dri") == 0 ? 0 : __real_access(path, mode);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace bw::test
