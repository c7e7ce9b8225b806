// One device's context, with its memory and its programs.
#pragma once

#include "opencl/memory.hpp"
#include "opencl/programs.hpp"

namespace bw::opencl {

struct Context : Immovable {
    explicit Context(Hardware found)
        : hardware(std::move(found)),
          handle(create("create a context", cl().CreateContext,
                        std::array<cl_context_properties, 3>{
                            CL_CONTEXT_PLATFORM,
                            reinterpret_cast<cl_context_properties>(hardware.platform), 0}
                            .data(),
                        1, &hardware.device, nullptr, nullptr)),
          memory(handle.get(), hardware.device),
          programs(handle.get(), hardware) {}

    const Hardware hardware;
    const Owned<cl_context> handle;
    AddressSpace memory;
    Programs programs;
};

} // namespace bw::opencl
