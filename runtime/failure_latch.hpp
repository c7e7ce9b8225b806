// Remembers the failure that ended a stream, so that every later call reports the same one.
#pragma once

#include <exception>

namespace bw {

class FailureLatch {
public:
    [[nodiscard]] bool is_set() const { return failure_ != nullptr; }

    // Runs a step whose failure ends the stream, unless an earlier step has failed.
    template <class Step>
    auto run(const Step &step) {
        if (failure_)
            std::rethrow_exception(failure_);
        try {
            return step();
        } catch (...) {
            failure_ = std::current_exception();
            throw;
        }
    }

private:
    std::exception_ptr failure_;
};

} // namespace bw
