// Tells the process that made an object from a forked child, which has a copy of the object but
// none of its threads, and no right to its files.
#pragma once

#include "base/error.hpp"

#include <string>
#include <string_view>

#include <unistd.h>

namespace bw {

[[noreturn]] inline void fail_as_inherited(std::string_view what) {
    throw Error(BW_ERROR_UNAVAILABLE,
                "this " + std::string(what) +
                    " belongs to the process from which this one was forked: make a new one");
}

class HomeProcess {
public:
    [[nodiscard]] bool is_here() const { return getpid() == id_; }

    void require(std::string_view what) const {
        if (!is_here())
            fail_as_inherited(what);
    }

private:
    pid_t id_ = getpid();
};

} // namespace bw
