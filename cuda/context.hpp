// A CUDA context, the caller's or a device's primary one, and the checking of CUDA's errors.
#pragma once

#include <cuda_runtime_api.h>

struct CUctx_st;

namespace bw::cuda {

// Throws an Error that names `action`, such as "copy a picture", unless `error` is cudaSuccess.
void check(cudaError_t error, const char *action);

// Throws BW_ERROR_UNAVAILABLE with the cause unless there is a driver and at least one GPU.
int count_devices();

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
    const Driver *driver_ = nullptr;
    CUctx_st *handle_;
    int index_;
    bool retained_ = false;
};

} // namespace bw::cuda
