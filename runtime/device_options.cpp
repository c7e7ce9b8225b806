#include "runtime/device_options.hpp"

#include <array>

namespace bw {
namespace {

// `auto`, then the order of Backend.
constexpr std::array kBackends{
    Choice{"auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which"},
    Choice{"cuda", "an NVIDIA GPU"},
    Choice{"opencl", "any OpenCL device; not for JPEG"},
    Choice{"cpu", "vector instructions on threads"},
    Choice{"reference", "the slow scalar code that specifies the results"},
};

} // namespace

const char *backend_name(Backend backend) {
    return kBackends[static_cast<int>(backend) + 1].name;
}

std::vector<Option> with_device_options(std::vector<Option> options) {
    options.insert(
        options.end(),
        {{"backend", BW_OPTION_CHOICE, "auto", "where to run; the results are the same everywhere",
          0, 0, std::vector(kBackends.begin(), kBackends.end())},
         {"device", BW_OPTION_INTEGER, "0", "index of the device within the back end", 0, 255},
         {"threads", BW_OPTION_INTEGER, "0", "most CPU threads to use; 0 is all cores", 0, 4096},
         {"async_depth", BW_OPTION_INTEGER, "0",
          "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU", 0,
          kMaxDepth}});
    return options;
}

DeviceOptions read_device_options(const OptionValues &values) {
    const int backend = values.choice<int>("backend");
    const int depth = values.integer("async_depth");
    return {.backend = backend ? std::optional(static_cast<Backend>(backend - 1)) : std::nullopt,
            .index = values.integer("device"),
            .threads = values.integer("threads"),
            .async_depth = depth ? depth : kUsualDepth,
            .depth_is_free = depth == 0};
}

} // namespace bw
