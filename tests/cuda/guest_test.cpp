// The library as a guest on the GPU: the caller's context, stream and memory.
#include "tests/harness/fields.hpp"
#include "tests/harness/jpeg.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace bw::test {
namespace {

using testing::HasSubstr;

constexpr Shape kShape{200, 120};
constexpr std::size_t kBytes = std::size_t{kShape.width} * kShape.height;

template <class... Arguments>
CUresult call_driver(const char *name, Arguments... arguments) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(driver, name))(arguments...);
}

CUcontext current_context() {
    CUcontext context = nullptr;
    EXPECT_EQ(call_driver("cuCtxGetCurrent", &context), CUDA_SUCCESS);
    return context;
}

void dawdle(void * /*unused*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// A context that is not the primary one, as FFmpeg makes.
class CudaGuest : public testing::Test {
protected:
    void SetUp() override {
        require_gpu();
        if (IsSkipped() || HasFailure())
            return;
        ASSERT_EQ(call_driver("cuCtxCreate_v2", &context_, 0U, 0), CUDA_SUCCESS);
        host_.cuda_context = context_;
    }
    void TearDown() override {
        if (context_)
            call_driver("cuCtxDestroy_v2", context_);
    }

    CUcontext context_ = nullptr;
    bw_host host_{.size = sizeof(bw_host)};
};

TEST_F(CudaGuest, ReadsDeviceFramesInTheOrderOfTheCallersStream) {
    std::vector<TestPicture> frames;
    frames.reserve(6);
    for (int frame = 0; frame < 6; ++frame)
        frames.emplace_back(kShape, texture(1, 8, frame * frame, frame));
    const auto expected = run_stream("backend=reference:range=12", frames);

    const blockwarp::MotionEstimator estimator("range=12:async_depth=8", &host_);
    const blockwarp::PinnedBuffer pinned(estimator.device(), kBytes * frames.size());
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    bw_image image = blockwarp::gray_image(nullptr, kShape.width, kShape.height, kShape.width);
    ASSERT_EQ(cudaMalloc(&image.planes[0], kBytes), cudaSuccess);
    image.memory = BW_MEMORY_CUDA;
    image.cuda_stream = stream;

    // Each frame arrives late, and overwrites the one before it.
    for (uint8_t *pixels = pinned.data(); const TestPicture &frame : frames) {
        for (int i = 0; i < kShape.width * kShape.height; ++i)
            pixels[i] = frame.at(i % kShape.width, i / kShape.width);
        ASSERT_EQ(cudaLaunchHostFunc(stream, dawdle, nullptr), cudaSuccess);
        ASSERT_EQ(cudaMemcpyAsync(image.planes[0], pixels, kBytes, cudaMemcpyDefault, stream),
                  cudaSuccess);
        estimator.send(image);
        pixels += kBytes;
    }
    estimator.end_stream();
    for (const blockwarp::Field &field : expected) {
        const auto received = estimator.receive();
        EXPECT_TRUE(received && same_field(*received, field));
    }
}

TEST_F(CudaGuest, PaintsDeviceFramesInTheOrderOfTheCallersStream) {
    constexpr int kFrames = 6;
    const blockwarp::OilPainter painter("radius=2", &host_);
    const blockwarp::PinnedBuffer pinned(painter.device(), kBytes * kFrames);
    std::ranges::generate_n(pinned.data(), kBytes * kFrames,
                            [dice = Dice(1)]() mutable { return dice.roll(0, 255); });
    std::vector<uint8_t> expected(pinned.data(), pinned.data() + kBytes * kFrames);
    const auto gray = [](const uint8_t *pixels) {
        return blockwarp::gray_image(pixels, kShape.width, kShape.height, kShape.width);
    };
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    bw_image image = gray(nullptr);
    ASSERT_EQ(cudaMalloc(&image.planes[0], kBytes), cudaSuccess);
    image.memory = BW_MEMORY_CUDA;
    image.cuda_stream = stream;

    // Each frame arrives late, and leaves with no wait for its painting.
    for (std::size_t at = 0; at < expected.size(); at += kBytes) {
        uint8_t *frame = pinned.data() + at;
        ASSERT_EQ(cudaLaunchHostFunc(stream, dawdle, nullptr), cudaSuccess);
        ASSERT_EQ(cudaMemcpyAsync(image.planes[0], frame, kBytes, cudaMemcpyDefault, stream),
                  cudaSuccess);
        painter.paint(image, image);
        ASSERT_EQ(cudaMemcpyAsync(frame, image.planes[0], kBytes, cudaMemcpyDefault, stream),
                  cudaSuccess);
    }
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    const blockwarp::OilPainter reference("radius=2:backend=reference");
    for (std::size_t at = 0; at < expected.size(); at += kBytes)
        reference.paint(gray(&expected[at]), gray(&expected[at]));
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), pinned.data()));
}

TEST_F(CudaGuest, LeavesTheThreadsCurrentContextAlone) {
    const TestPicture picture(kShape, texture(1, 8));
    EXPECT_TRUE(tiles_the_picture(estimate("backend=cuda", picture, picture), -1));
    EXPECT_EQ(current_context(), context_);
    std::thread([&] {
        (void)blockwarp::MotionEstimator("", &host_).estimate(picture.view(), picture.view());
        EXPECT_EQ(current_context(), nullptr);
    }).join();
}

TEST_F(CudaGuest, LeavesResultsOnTheDeviceIfAsked) {
    const blockwarp::MotionEstimator estimator("range=8", &host_);
    const auto current = estimator.prepare(TestPicture(kShape, texture(1, 8, 3, 2)).view());
    const auto reference = estimator.prepare(TestPicture(kShape, texture(1, 8)).view());
    bw_search search{.size = sizeof search,
                     .current = current.get(),
                     .reference_count = 1,
                     .all_pus = 1,
                     .references = {reference.get()},
                     .distances = {-1}};
    const blockwarp::Field on_host = estimator.search(search);
    search.result_memory = BW_MEMORY_CUDA;
    const blockwarp::Field on_device = estimator.search(search);

    ASSERT_EQ(on_device.size(), on_host.size());
    std::vector<bw_block> blocks(on_device.size());
    const std::size_t bytes = blocks.size() * sizeof(bw_block);
    ASSERT_EQ(cudaMemcpy(blocks.data(), on_device->blocks, bytes, cudaMemcpyDeviceToHost),
              cudaSuccess);
    EXPECT_EQ(std::memcmp(blocks.data(), on_host->blocks, bytes), 0);
}

TEST_F(CudaGuest, RefusesHostMemoryThatClaimsToBeOnTheDevice) {
    const TestPicture picture(kShape, flat(0));
    bw_image image = picture.view();
    image.memory = BW_MEMORY_CUDA;
    EXPECT_THAT(error_of([&] { blockwarp::MotionEstimator("", &host_).send(image); }),
                HasSubstr("is in host memory"));
}

TEST_F(CudaGuest, SaysWhenGpuMemoryRunsOutAndThenGoesOn) {
    const blockwarp::MotionEstimator estimator("search=full:goal=coding:range=1", &host_);
    const std::vector<uint8_t> pixels(std::size_t{8192} * 8192);
    const bw_image image = blockwarp::gray_image(pixels.data(), 8192, 8192, 8192);

    std::size_t available = 0;
    std::size_t total = 0;
    void *hog = nullptr;
    ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
    ASSERT_EQ(cudaMalloc(&hog, available - 2 * pixels.size()), cudaSuccess);
    EXPECT_THAT(error_of([&] { (void)estimator.estimate(image, image); }),
                testing::StartsWith("-4: out of GPU memory on "));
    ASSERT_EQ(cudaFree(hog), cudaSuccess);
    EXPECT_EQ(estimator.estimate(image, image).size(), 128U * 128);
}

// Takes all of the GPU's memory, and the last of it in the driver's least pieces.
class Hog {
public:
    Hog() {
        constexpr std::size_t kPiece = 2 << 20;
        std::size_t available = 0;
        std::size_t total = 0;
        EXPECT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
        EXPECT_TRUE(take(available - 128 * kPiece));
        while (take(kPiece)) {
        }
        cudaGetLastError();
    }
    Hog(const Hog &) = delete;
    ~Hog() {
        while (give_back()) {
        }
    }

    bool give_back() {
        if (pieces_.empty())
            return false;
        EXPECT_EQ(cudaFree(pieces_.back()), cudaSuccess);
        pieces_.pop_back();
        return true;
    }

private:
    bool take(std::size_t bytes) {
        void *piece = nullptr;
        if (cudaMalloc(&piece, bytes) != cudaSuccess)
            return false;
        pieces_.push_back(piece);
        return true;
    }

    std::vector<void *> pieces_;
};

// Tries `job` on a full GPU, and again after each piece that comes free, until it says that it ran
// there. So each of its needs is in turn the one that fails, the code of its kernels included: a
// test's context starts with none.
void retry_as_memory_comes_free(const std::function<bool()> &job) {
    Hog hog;
    int failures = 0;
    for (bool has_run = false;; ++failures) {
        const std::string error = error_of([&] { has_run = job(); });
        if (has_run)
            break;
        ASSERT_THAT(error, testing::ContainsRegex("^$|^-4: .*out of (GPU )?memory"));
        ASSERT_TRUE(hog.give_back());
    }
    EXPECT_GT(failures, 0);
}

TEST_F(CudaGuest, SearchesOnceThereIsRoomAfterGpuMemoryRunsOut) {
    const TestPicture current(kShape, texture(1, 8, 3, 2));
    const TestPicture reference(kShape, texture(1, 8));
    for (const std::string options : {"range=8", "range=20:search=full:goal=coding"}) {
        const blockwarp::Field expected = estimate(options + ":backend=cpu", current, reference);
        retry_as_memory_comes_free([&] {
            const blockwarp::MotionEstimator estimator(options, &host_);
            EXPECT_TRUE(same_field(estimator.estimate(current.view(), reference.view()), expected));
            return true;
        });
    }
}

TEST_F(CudaGuest, PaintsOnceThereIsRoomAfterGpuMemoryRunsOut) {
    const TestPicture expected = painted("backend=cpu", kShape, texture(1, 8));
    retry_as_memory_comes_free([&] {
        const blockwarp::OilPainter painter("", &host_);
        EXPECT_TRUE(same_bytes(painted(painter, kShape, texture(1, 8)), expected));
        return true;
    });
}

TEST_F(CudaGuest, DecodesOnceThereIsRoomAfterGpuMemoryRunsOut) {
    const JpegFile file(300, 200);
    retry_as_memory_comes_free([&] {
        const Sheet sheet(file);
        const blockwarp::JpegDecoder decoder("schedule=gpu:profile_file=none", &host_);
        const bw_jpeg_result result = decoder.decode(file, sheet.view());
        EXPECT_TRUE(sheet.is_right());
        return result.schedule == BW_JPEG_SCHEDULE_GPU;
    });
}

} // namespace
} // namespace bw::test
