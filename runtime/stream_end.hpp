// The end of a stream, which means the same in every engine: include/blockwarp/core.h says what.
#pragma once

#include "base/fail.hpp"

#include <utility>

namespace bw {

class StreamEnd {
public:
    [[nodiscard]] bool is_set() const { return is_set_; }
    void set() { is_set_ = true; }

    // Before a frame is taken. Says whether that frame begins another stream.
    bool lift(bool all_are_received) {
        if (is_set_ && !all_are_received)
            fail(BW_ERROR_ARGUMENT,
                 "the stream has ended: receive its results before sending more");
        return std::exchange(is_set_, false);
    }

private:
    bool is_set_ = false;
};

} // namespace bw
