// Turns runs of launches that recur, such as a frame's, into CUDA graphs. A graph costs the host
// one call in place of one for each kernel, and the GPU starts its kernels with shorter gaps.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <span>
#include <vector>

namespace bw::cuda {

struct KernelShape {
    dim3 blocks, threads;
    std::size_t shared_bytes = 0; // Dynamic, for each block.
};

// Launches of kernels that have one parameter, in order.
class LaunchRun {
public:
    void add(const void *kernel, const KernelShape &shape, std::span<const std::byte> parameter);
    void clear();

    [[nodiscard]] std::size_t size() const { return launches_.size(); }
    // Equal for runs of the same kernels, and rarely for others.
    [[nodiscard]] uint64_t signature() const { return signature_; }
    [[nodiscard]] bool has_kernels_of(const LaunchRun &other) const;
    // In shape or parameter. The other run has the same kernels.
    [[nodiscard]] bool differs_at(std::size_t index, const LaunchRun &other) const;

    // `slot` holds the address of the parameter, for as long as the result is used.
    cudaKernelNodeParams node(std::size_t index, void *&slot) const;

private:
    struct Launch {
        const void *kernel;
        KernelShape shape;
        std::size_t offset, bytes; // Of its parameter.
    };

    std::vector<Launch> launches_;
    std::vector<std::byte> parameters_;
    uint64_t signature_ = 0;
};

// A graph holds about 100 KB of the GPU's memory. So one serves its kernels in every shape, and
// pictures of ever new sizes add none. Any thread may use it, with the graphs' context current.
class GraphCache {
public:
    GraphCache();
    ~GraphCache();

    void launch(const LaunchRun &run, cudaStream_t stream);
    void clear();
    [[nodiscard]] std::size_t size() const;

private:
    class Graph;

    Graph *graph_for(const LaunchRun &run, cudaStream_t stream);

    mutable std::mutex mutex_;
    std::list<Graph> graphs_;    // The most recently used first.
    std::vector<uint64_t> seen_; // Marks of the latest runs that had no graph.
};

} // namespace bw::cuda
