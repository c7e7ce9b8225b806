// The JPEG decoder as a guest on the GPU: the caller's stream, context and memory.
#include "tests/harness/jpeg.hpp"
#include "tests/harness/targets.hpp"

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <thread>

namespace bw::test {
namespace {

using blockwarp::JpegDecoder;
using testing::HasSubstr;

class JpegGuest : public testing::Test {
protected:
    void SetUp() override { require_gpu(); }
};

TEST_F(JpegGuest, WritesAfterWhatTheCallersStreamHolds) {
    const JpegFile file(300, 200);
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    for (const std::string schedule : {"cpu", "gpu", "pipelined", "overlapped"}) {
        const JpegDecoder decoder("schedule=" + schedule);
        const Sheet sheet(file, BW_FORMAT_RGB, false, BW_MEMORY_CUDA, decoder.device());
        bw_image image = sheet.view();
        image.cuda_stream = stream;
        decoder.decode(file, image); // Allocating would wait for the stream too.

        const auto dawdle = [](void *) {
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
        };
        ASSERT_EQ(cudaLaunchHostFunc(stream, dawdle, nullptr), cudaSuccess);
        ASSERT_EQ(cudaMemset2DAsync(image.planes[0], image.strides[0], 0, 900, 200, stream),
                  cudaSuccess);
        decoder.send(file, image);
        decoder.end_stream();
        EXPECT_EQ(decoder.receive().value().status, BW_OK);
        ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
        EXPECT_TRUE(sheet.is_right()) << schedule;
    }
    cudaStreamDestroy(stream);
}

TEST_F(JpegGuest, UsesAGpuThatTheProcessHasStartedAtOnce) {
    ASSERT_EQ(cudaFree(nullptr), cudaSuccess);
    Listener log;
    const JpegDecoder decoder("profile_file=none", &log.host);
    EXPECT_THAT(log.infos, HasSubstr("backend=cuda"));
}

TEST_F(JpegGuest, DecodesOnTheCpuWhileTheGpusMemoryIsTaken) {
    const JpegFile file(4000, 3000, {.colour = jpeg::kGray});
    const Sheet sheet(file, BW_FORMAT_RGBA);
    for (const std::string schedule : {"gpu", "sequential"}) {
        Listener log;
        const JpegDecoder decoder("schedule=" + schedule, &log.host);
        std::size_t available = 0;
        std::size_t total = 0;
        void *hog = nullptr;
        ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
        ASSERT_EQ(cudaMalloc(&hog, available - 32'000'000), cudaSuccess);
        EXPECT_EQ(decoder.decode(file, sheet.view()).schedule, BW_JPEG_SCHEDULE_CPU);
        ASSERT_EQ(cudaFree(hog), cudaSuccess);
        EXPECT_TRUE(sheet.is_right());
        EXPECT_THAT(log.warnings, HasSubstr("out of GPU memory"));
        EXPECT_THAT(log.warnings, HasSubstr("max_memory for JPEG"));
        EXPECT_NE(decoder.decode(file, sheet.view()).schedule, BW_JPEG_SCHEDULE_CPU);
    }
}

} // namespace
} // namespace bw::test
