// The one exception type. The API turns it into a status and a message.
#pragma once

#include <blockwarp/core.h>

#include <stdexcept>
#include <string>

namespace bw {

class Error : public std::runtime_error {
public:
    Error(bw_status status, const std::string &message)
        : std::runtime_error(message), status_(status) {}

    [[nodiscard]] bw_status status() const noexcept { return status_; }

private:
    bw_status status_;
};

} // namespace bw
