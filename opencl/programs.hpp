// Builds a context's kernels when they are first wanted, or takes them from the disk.
#pragma once

#include "opencl/platforms.hpp"

#include <map>
#include <mutex>

namespace bw::opencl {

// The text of a launch's program, but for the definitions of a vendor's features.
std::string source_of(const Launch &launch, const KernelQueue::PassWords &pass);

// Safe to use from any thread.
class Programs {
public:
    Programs(cl_context context, const Hardware &hardware)
        : context_(context), hardware_(hardware) {}

    // A kernel holds its arguments, so only one thread at a time may have it.
    struct Loan {
        std::unique_lock<std::mutex> lock;
        cl_kernel kernel;
        Owned<cl_event> &last_run; // Kept for Hardware::kernels_take_turns.
    };

    // A failure to build is thrown with the compiler's log.
    [[nodiscard]] Loan borrow(const Launch &launch, const KernelQueue::PassWords &pass);

private:
    struct Entry {
        std::mutex mutex;
        Owned<cl_program> program;
        Owned<cl_kernel> kernel;
        Owned<cl_event> last_run;
    };

    [[nodiscard]] Owned<cl_program> from_binary(const std::string &binary) const;
    [[nodiscard]] Owned<cl_program> from_source(const std::string &source) const;
    [[nodiscard]] Owned<cl_program> with_features_if_possible(const std::string &source) const;
    [[nodiscard]] Owned<cl_program> obtain(const std::string &source) const;

    cl_context context_;
    const Hardware &hardware_;
    std::mutex mutex_;
    std::map<std::pair<const char *, std::string>, Entry> entries_; // By source and definitions.
};

} // namespace bw::opencl
