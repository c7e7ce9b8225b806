// A context's buffers, behind addresses that plans can offset and keep in structs like pointers.
#pragma once

#include "opencl/loader.hpp"
#include "runtime/device.hpp"

#include <map>
#include <mutex>

namespace bw::opencl {

struct Place {
    cl_mem buffer = nullptr; // Null for an address on the host.
    std::size_t offset = 0;
};

// Safe to use from any thread.
class AddressSpace {
public:
    AddressSpace(cl_context context, cl_device_id device);

    // Device memory gets an address that no host pointer has, and that faults if it is followed.
    [[nodiscard]] void *allocate(Memory memory, std::size_t bytes);
    void free(void *data) noexcept;

    [[nodiscard]] Place find(const void *address) const;

private:
    struct Allocation {
        Owned<cl_mem> buffer;
        void *mapped = nullptr; // Pinned memory is a buffer that stays mapped.
    };

    cl_context context_;
    Owned<cl_command_queue> queue_; // For mapping.
    mutable std::mutex mutex_;
    std::map<uintptr_t, Allocation> allocations_;
};

} // namespace bw::opencl
