#include "opencl/memory.hpp"

#include "base/fail.hpp"

namespace bw::opencl {
namespace {

// A device address is this bit, above the buffer's number, above the offset.
constexpr uintptr_t kDeviceBit = uintptr_t{1} << 62;
constexpr uintptr_t kBufferSpan = uintptr_t{1} << 40;
constexpr std::size_t kAlignment = 64;

} // namespace

AddressSpace::AddressSpace(cl_context context, cl_device_id device)
    : context_(context),
      queue_(create("create a queue", cl().CreateCommandQueue, context, device, 0)) {}

void *AddressSpace::allocate(Memory memory, std::size_t bytes) {
    const bool pinned = memory == Memory::pinned;
    bytes += pinned ? kAlignment : 0;
    Allocation made{
        create(fmt::format("allocate {:.1f} MB", bytes / 1e6).c_str(), cl().CreateBuffer, context_,
               CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, nullptr)};
    const std::scoped_lock lock(mutex_);
    uintptr_t address = kDeviceBit;
    if (pinned) {
        cl_int status = CL_SUCCESS;
        made.mapped = cl().EnqueueMapBuffer(queue_.get(), made.buffer.get(), CL_TRUE,
                                            CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr,
                                            nullptr, &status);
        check(status, "pin host memory");
        address = (reinterpret_cast<uintptr_t>(made.mapped) + kAlignment - 1) & ~(kAlignment - 1);
    } else {
        for (auto used = allocations_.find(address);
             used != allocations_.end() && used->first == address; ++used)
            address += kBufferSpan;
    }
    allocations_.emplace(address, std::move(made));
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

void AddressSpace::free(void *data) noexcept {
    const std::scoped_lock lock(mutex_);
    const auto node = allocations_.extract(reinterpret_cast<uintptr_t>(data));
    if (node && node.mapped().mapped) {
        cl().EnqueueUnmapMemObject(queue_.get(), node.mapped().buffer.get(), node.mapped().mapped,
                                   0, nullptr, nullptr);
        cl().Finish(queue_.get());
    }
}

Place AddressSpace::find(const void *address) const {
    const auto bits = reinterpret_cast<uintptr_t>(address);
    if (!(bits & kDeviceBit))
        return {};
    const std::size_t offset = bits % kBufferSpan;
    const std::scoped_lock lock(mutex_);
    const auto found = allocations_.find(bits - offset);
    if (found == allocations_.end())
        fail(BW_ERROR_INTERNAL, "an OpenCL buffer was used after it was freed");
    return {found->second.buffer.get(), offset};
}

} // namespace bw::opencl
