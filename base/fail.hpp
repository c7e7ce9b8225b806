// Throws an Error with a formatted message.
#pragma once

#include "base/error.hpp"

#include <fmt/core.h>

#include <utility>

namespace bw {

template <class... Args>
[[noreturn]] void fail(bw_status status, fmt::format_string<Args...> format, Args &&...args) {
    throw Error(status, fmt::format(format, std::forward<Args>(args)...));
}

} // namespace bw
