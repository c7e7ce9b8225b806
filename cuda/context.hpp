// A CUDA context, the caller's or a device's primary one, and the checking of CUDA's errors.
#pragma once

#include "cuda/graphs.hpp"

#include <cuda_runtime_api.h>

#include <mutex>
#include <unordered_map>

struct CUctx_st;

namespace bw::cuda {

// Throws an Error that names `action`, such as "copy a picture", unless `error` is cudaSuccess.
void check(cudaError_t error, const char *action);

// Throws BW_ERROR_UNAVAILABLE with the cause unless there is a driver and at least one GPU.
int count_devices();

// Found at run time, so that the library loads on a machine with no driver.
void *driver_address(const char *name);

template <class Function>
Function *driver_function(const char *name) {
    return reinterpret_cast<Function *>(driver_address(name));
}

// The most that a kernel's thread block may have, in the code that the driver chose for the GPU.
// Code for an older architecture keeps to that architecture's shared memory, so that it behaves
// the same on every GPU.
struct BlockLimits {
    int threads, shared_bytes;
};

struct Driver;

// The library never changes a thread's current context for good: each call into CUDA stands in a
// Scope, and runtime calls and launches then act on this context.
class Context {
public:
    // `borrowed` if it is not null, otherwise the primary context of GPU `index`.
    Context(void *borrowed, int index);
    ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] int attribute(cudaDeviceAttr which) const;

    // Of the GPU's own memory. If there is too little, the error says what a user can do.
    [[nodiscard]] void *allocate(std::size_t bytes) const;

    // Brings a kernel's code to the GPU, unless that has been done. A failure for lack of memory
    // may be tried again.
    BlockLimits load(const void *kernel) const;

    [[nodiscard]] GraphCache &graphs() const { return graphs_; }

    class Scope {
    public:
        explicit Scope(const Context &context) noexcept;
        ~Scope();
        Scope(const Scope &) = delete;
        Scope &operator=(const Scope &) = delete;

    private:
        const Driver *driver_;
        bool pushed_;
    };

private:
    void require_room_for_code() const;

    const Driver *driver_ = nullptr;
    CUctx_st *handle_;
    int index_;
    bool retained_ = false;
    mutable std::mutex mutex_;
    mutable std::unordered_map<const void *, BlockLimits> loaded_;
    mutable GraphCache graphs_;
};

} // namespace bw::cuda
