#include "cuda/graphs.hpp"

#include "cuda/context.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace bw::cuda {
namespace {

constexpr std::size_t kShortestRun = 4;
constexpr std::size_t kMostGraphs = 256, kMostSeen = 256;
constexpr int kSightings = 4; // A graph takes as long to make as it saves in a few runs.

std::array<uint64_t, 7> numbers_of(const KernelShape &shape) {
    return {shape.blocks.x,  shape.blocks.y,  shape.blocks.z,    shape.threads.x,
            shape.threads.y, shape.threads.z, shape.shared_bytes};
}

template <class Handle, cudaError_t (*kDestroy)(Handle *)>
using Owned = std::unique_ptr<Handle, decltype([](Handle *handle) { kDestroy(handle); })>;

} // namespace

void LaunchRun::add(const void *kernel, const KernelShape &shape,
                    std::span<const std::byte> parameter) {
    launches_.push_back({kernel, shape, parameters_.size(), parameter.size()});
    parameters_.insert(parameters_.end(), parameter.begin(), parameter.end());
    constexpr uint64_t kMixer = 0x9e37'79b9'7f4a'7c15;
    signature_ = (signature_ + reinterpret_cast<uintptr_t>(kernel)) * kMixer;
}

void LaunchRun::clear() {
    launches_.clear();
    parameters_.clear();
    signature_ = 0;
}

bool LaunchRun::has_kernels_of(const LaunchRun &other) const {
    return signature_ == other.signature_ &&
           std::ranges::equal(launches_, other.launches_, {}, &Launch::kernel, &Launch::kernel);
}

bool LaunchRun::differs_at(std::size_t index, const LaunchRun &other) const {
    const Launch &launch = launches_[index];
    return numbers_of(launch.shape) != numbers_of(other.launches_[index].shape) ||
           std::memcmp(&parameters_[launch.offset], &other.parameters_[launch.offset],
                       launch.bytes) != 0;
}

cudaKernelNodeParams LaunchRun::node(std::size_t index, void *&slot) const {
    const Launch &launch = launches_[index];
    slot = const_cast<std::byte *>(&parameters_[launch.offset]);
    return {.func = const_cast<void *>(launch.kernel),
            .gridDim = launch.shape.blocks,
            .blockDim = launch.shape.threads,
            .sharedMemBytes = static_cast<unsigned>(launch.shape.shared_bytes),
            .kernelParams = &slot};
}

// A graph runs after its own earlier launches, so each stream has graphs of its own.
class GraphCache::Graph {
public:
    Graph(const LaunchRun &run, cudaStream_t stream)
        : run_(run), stream_(stream), nodes_(run.size()) {
        cudaGraph_t graph = nullptr;
        check(cudaGraphCreate(&graph, 0), "create a graph");
        graph_.reset(graph);
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            void *slot = nullptr;
            const cudaKernelNodeParams node = run.node(i, slot);
            check(cudaGraphAddKernelNode(&nodes_[i], graph, i > 0 ? &nodes_[i - 1] : nullptr,
                                         i > 0 ? 1 : 0, &node),
                  "create a graph");
        }
        cudaGraphExec_t executable = nullptr;
        check(cudaGraphInstantiate(&executable, graph, 0), "create a graph");
        executable_.reset(executable);
    }

    [[nodiscard]] bool serves(const LaunchRun &run, cudaStream_t stream) const {
        return stream == stream_ && run.has_kernels_of(run_);
    }

    // Launches that are already queued keep their shapes and parameters.
    void launch(const LaunchRun &run) {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (!run.differs_at(i, run_))
                continue;
            void *slot = nullptr;
            const cudaKernelNodeParams node = run.node(i, slot);
            check(cudaGraphExecKernelNodeSetParams(executable_.get(), nodes_[i], &node),
                  "update a graph");
        }
        run_ = run;
        check(cudaGraphLaunch(executable_.get(), stream_), "launch a kernel");
    }

private:
    LaunchRun run_;
    cudaStream_t stream_;
    std::vector<cudaGraphNode_t> nodes_;
    Owned<CUgraph_st, cudaGraphDestroy> graph_;
    Owned<CUgraphExec_st, cudaGraphExecDestroy> executable_;
};

GraphCache::GraphCache() = default;
GraphCache::~GraphCache() = default;

void GraphCache::clear() {
    graphs_.clear();
}

std::size_t GraphCache::size() const {
    const std::scoped_lock lock(mutex_);
    return graphs_.size();
}

// Null for a run that has not recurred often enough.
GraphCache::Graph *GraphCache::graph_for(const LaunchRun &run, cudaStream_t stream) {
    const auto found = std::ranges::find_if(
        graphs_, [&](const Graph &graph) { return graph.serves(run, stream); });
    if (found != graphs_.end()) {
        graphs_.splice(graphs_.begin(), graphs_, found);
        return &*found;
    }
    const uint64_t sighting = run.signature() + reinterpret_cast<uintptr_t>(stream);
    if (seen_.size() == kMostSeen)
        seen_.erase(seen_.begin());
    seen_.push_back(sighting);
    if (std::ranges::count(seen_, sighting) < kSightings)
        return nullptr;
    std::erase(seen_, sighting);
    if (graphs_.size() == kMostGraphs)
        graphs_.pop_back();
    return &graphs_.emplace_front(run, stream);
}

void GraphCache::launch(const LaunchRun &run, cudaStream_t stream) {
    if (run.size() >= kShortestRun) {
        const std::scoped_lock lock(mutex_);
        if (Graph *graph = graph_for(run, stream)) {
            try {
                return graph->launch(run);
            } catch (...) {
                graphs_.pop_front(); // Its parameters may be half new.
                throw;
            }
        }
    }
    for (std::size_t i = 0; i < run.size(); ++i) {
        void *slot = nullptr;
        const cudaKernelNodeParams node = run.node(i, slot);
        check(cudaLaunchKernel(node.func, node.gridDim, node.blockDim, node.kernelParams,
                               node.sharedMemBytes, stream),
              "launch a kernel");
    }
}

} // namespace bw::cuda
