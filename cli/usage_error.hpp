// The failure that is the command line's fault.
#pragma once

#include <stdexcept>

namespace bw::cli {

// Ends the run with status 2, where any other exception gives 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace bw::cli
