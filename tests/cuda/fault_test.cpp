// Each engine on a real GPU, with each of its allocations, copies and launches failing in turn.
#include "tests/cuda/saboteur.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/jpeg.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

namespace bw::test {
namespace {

using saboteur::Call;
using testing::ContainsRegex;

// Runs some work with the fault armed, and says whether that work claims to have succeeded.
using Attempt = std::function<bool(const std::function<void()> &work)>;

class CudaFault : public testing::TestWithParam<Call> {
protected:
    void SetUp() override {
        require_gpu();
        if (IsSkipped() || HasFailure())
            return;
        ASSERT_EQ(cudaFree(nullptr), cudaSuccess); // Or every engine would start the GPU anew.
    }

    // `job` makes one attempt. It is repeated until the fault lies beyond that attempt's last call.
    static void fail_each_call(const std::function<void(const Attempt &)> &job) {
        int calls = 0;
        for (bool struck = true; struck && !HasFailure(); calls += struck) {
            SCOPED_TRACE(fmt::format("at call {}", calls));
            const int held = saboteur::resources_held();
            std::string error;
            job([&](const std::function<void()> &work) {
                saboteur::arm(GetParam(), calls);
                error = error_of(work);
                struck = saboteur::disarm();
                return error.empty();
            });
            // Without memory, a pool frees its idle buffers, and JPEG turns to the CPU.
            if (!struck)
                EXPECT_EQ(error, "");
            else if (GetParam() != Call::allocation)
                EXPECT_THAT(error, ContainsRegex("^-5: CUDA failed to (create|copy|launch)"));
            else
                EXPECT_TRUE(error.empty() || error.starts_with("-4: out of GPU memory") ||
                            error.starts_with("-4: CUDA failed to pin"))
                    << error;
            EXPECT_EQ(saboteur::resources_held(), held);
            EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
        }
        EXPECT_GT(calls, 0);
    }
};

std::string name_of(const testing::TestParamInfo<Call> &call) {
    return std::array{"allocation", "stream_or_event", "copy", "launch"}.at(call.index);
}

INSTANTIATE_TEST_SUITE_P(, CudaFault,
                         testing::Values(Call::allocation, Call::stream_or_event, Call::copy,
                                         Call::launch),
                         name_of);

TEST_P(CudaFault, InASearchIsReportedAndLeaksNothing) {
    std::vector<TestPicture> frames;
    frames.reserve(3);
    for (int n = 0; n < 3; ++n)
        frames.emplace_back(Shape{136, 70}, texture(1, 8, 2 * n, -n));
    for (const std::string options :
         {"range=16", "range=16:goal=coding:dir=both", "range=4:search=full:goal=coding"}) {
        SCOPED_TRACE(options);
        const auto expected = run_stream(options + ":backend=cpu", frames);
        fail_each_call([&](const Attempt &attempt) {
            std::vector<blockwarp::Field> fields;
            if (!attempt([&] { fields = run_stream(options + ":backend=cuda", frames); }))
                return;
            ASSERT_EQ(fields.size(), expected.size());
            for (std::size_t n = 0; n < fields.size(); ++n)
                EXPECT_TRUE(same_field(fields[n], expected[n]));
        });
    }
}

TEST_P(CudaFault, InPaintingIsReportedAndLeaksNothing) {
    const Shape shape{90, 70, 8, BW_FORMAT_YUV420};
    const TestPicture expected = painted("backend=cpu", shape, texture(1, 8));
    fail_each_call([&](const Attempt &attempt) {
        std::optional<TestPicture> painting;
        if (!attempt([&] { painting = painted("backend=cuda", shape, texture(1, 8)); }))
            return;
        EXPECT_TRUE(same_bytes(*painting, expected));
    });
}

TEST_P(CudaFault, InDecodingIsReportedAndLeaksNothing) {
    const JpegFile file(200, 150);
    for (const std::string schedule : {"gpu", "sequential", "pipelined"}) {
        SCOPED_TRACE(schedule);
        const std::string options = "backend=cuda:profile_file=none:threads=1:schedule=" + schedule;
        fail_each_call([&](const Attempt &attempt) {
            const Sheet sheet(file);
            if (!attempt([&] { blockwarp::JpegDecoder(options).decode(file, sheet.view()); }))
                return;
            EXPECT_TRUE(sheet.is_right());
        });
    }
}

} // namespace
} // namespace bw::test
