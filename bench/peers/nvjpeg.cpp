#include "bench/peers/nvjpeg.hpp"

#include <nvjpeg.h>

#include <future>
#include <memory>

namespace bw::bench {
namespace {

struct Unavailable : std::exception {};

void require(nvjpegStatus_t status) {
    if (status != NVJPEG_STATUS_SUCCESS)
        throw Unavailable();
}

template <class Object, class Create>
std::shared_ptr<Object> create(nvjpegStatus_t (*destroy)(Object *), const Create &create_in) {
    Object *object = nullptr;
    require(create_in(&object));
    return {object, destroy};
}

// With the default flags, whose upsampling is nvJPEG's quickest.
std::shared_ptr<nvjpegHandle> open_library(nvjpegBackend_t backend) {
    return create(nvjpegDestroy, [&](auto **handle) {
        return nvjpegCreateEx(backend, nullptr, nullptr, NVJPEG_FLAGS_DEFAULT, handle);
    });
}

nvjpegImage_t image_of(const NvjpegJob &job) {
    return {.channel = {job.rgb}, .pitch = {job.stride_bytes}};
}

class Batched {
public:
    Batched(nvjpegBackend_t backend, int batch_size) : library_(open_library(backend)) {
        state_ = create(nvjpegJpegStateDestroy,
                        [&](auto **state) { return nvjpegJpegStateCreate(library_.get(), state); });
        require(nvjpegDecodeBatchedInitialize(library_.get(), state_.get(), batch_size, 1,
                                              NVJPEG_OUTPUT_RGBI));
    }

    bool operator()(std::span<const NvjpegJob> jobs) const {
        std::vector<const uint8_t *> files;
        std::vector<std::size_t> sizes;
        std::vector<nvjpegImage_t> images;
        for (const NvjpegJob &job : jobs) {
            files.push_back(job.file.data());
            sizes.push_back(job.file.size());
            images.push_back(image_of(job));
        }
        return nvjpegDecodeBatched(library_.get(), state_.get(), files.data(), sizes.data(),
                                   images.data(), cudaStreamPerThread) == NVJPEG_STATUS_SUCCESS;
    }

private:
    std::shared_ptr<nvjpegHandle> library_;
    std::shared_ptr<nvjpegJpegState> state_;
};

// A batch in equal shares, each with a thread and a stream, so that the host's work overlaps.
class Shared {
public:
    Shared(nvjpegBackend_t backend, int batch_size, int shares) {
        for (int share = 0; share < shares; ++share)
            shares_.emplace_back(backend, batch_size / shares);
    }

    bool operator()(std::span<const NvjpegJob> jobs) const {
        const std::size_t size = jobs.size() / shares_.size();
        std::vector<std::future<bool>> results;
        results.reserve(shares_.size());
        for (std::size_t share = 0; share < shares_.size(); ++share)
            results.push_back(std::async(std::launch::async, [&, share] {
                // The hardware back end needs a context on its thread.
                return cudaFree(nullptr) == cudaSuccess &&
                       shares_[share](jobs.subspan(share * size, size));
            }));
        bool decoded = true;
        for (std::future<bool> &result : results)
            decoded &= result.get();
        return decoded;
    }

private:
    std::vector<Batched> shares_;
};

// The only interface that decodes a single file's Huffman codes on the GPU.
class Decoupled {
public:
    explicit Decoupled(nvjpegBackend_t backend) : library_(open_library(backend)) {
        nvjpegHandle_t library = library_.get();
        decoder_ = create(nvjpegDecoderDestroy,
                          [&](auto **out) { return nvjpegDecoderCreate(library, backend, out); });
        pinned_ = create(nvjpegBufferPinnedDestroy, [&](auto **out) {
            return nvjpegBufferPinnedCreate(library, nullptr, out);
        });
        device_ = create(nvjpegBufferDeviceDestroy, [&](auto **out) {
            return nvjpegBufferDeviceCreate(library, nullptr, out);
        });
        stream_ = create(nvjpegJpegStreamDestroy,
                         [&](auto **out) { return nvjpegJpegStreamCreate(library, out); });
        parameters_ = create(nvjpegDecodeParamsDestroy,
                             [&](auto **out) { return nvjpegDecodeParamsCreate(library, out); });
        state_ = create(nvjpegJpegStateDestroy, [&](auto **out) {
            return nvjpegDecoderStateCreate(library, decoder_.get(), out);
        });
        require(nvjpegStateAttachPinnedBuffer(state_.get(), pinned_.get()));
        require(nvjpegStateAttachDeviceBuffer(state_.get(), device_.get()));
        require(nvjpegDecodeParamsSetOutputFormat(parameters_.get(), NVJPEG_OUTPUT_RGBI));
    }

    bool operator()(std::span<const NvjpegJob> jobs) const {
        const NvjpegJob &job = jobs.front();
        nvjpegImage_t image = image_of(job);
        return nvjpegJpegStreamParse(library_.get(), job.file.data(), job.file.size(), 0, 0,
                                     stream_.get()) == NVJPEG_STATUS_SUCCESS &&
               nvjpegDecodeJpeg(library_.get(), decoder_.get(), state_.get(), stream_.get(), &image,
                                parameters_.get(), cudaStreamPerThread) == NVJPEG_STATUS_SUCCESS;
    }

private:
    std::shared_ptr<nvjpegHandle> library_;
    std::shared_ptr<nvjpegJpegDecoder> decoder_;
    std::shared_ptr<nvjpegBufferPinned> pinned_;
    std::shared_ptr<nvjpegBufferDevice> device_;
    std::shared_ptr<nvjpegJpegStream> stream_;
    std::shared_ptr<nvjpegDecodeParams> parameters_;
    std::shared_ptr<nvjpegJpegState> state_;
};

template <class Way, class... Arguments>
void add(std::vector<NvjpegWay> &ways, const std::string &name, nvjpegBackend_t backend,
         Arguments... arguments) {
    try {
        ways.push_back({name, Way(backend, arguments...)});
    } catch (const Unavailable &) { // NOLINT(bugprone-empty-catch): few GPUs have every way.
    }
}

} // namespace
} // namespace bw::bench

void bw_bench_nvjpeg(int batch_size, std::vector<bw::bench::NvjpegWay> &ways) {
    using namespace bw::bench;
    for (const auto &[name, backend] :
         {std::pair<std::string, nvjpegBackend_t>{"hardware", NVJPEG_BACKEND_HARDWARE},
          {"GPU Huffman", NVJPEG_BACKEND_GPU_HYBRID}}) {
        add<Batched>(ways, name, backend, batch_size);
        if (batch_size == 1)
            add<Decoupled>(ways, name + ", decoupled", backend);
        for (const int shares : {2, 4})
            if (batch_size % shares == 0 && backend == NVJPEG_BACKEND_HARDWARE)
                add<Shared>(ways, name + ", " + std::to_string(shares) + " threads", backend,
                            batch_size, shares);
    }
    if (batch_size == 1)
        add<Decoupled>(ways, "CPU Huffman", NVJPEG_BACKEND_HYBRID);
}
