// Makes users' text safe to show on a terminal.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace bw {

// Control characters, marks that reorder a line, and bytes that are not UTF-8 become escapes such
// as \n and \x1b. A backslash is left alone, so that text may pass through here twice.
std::string printable(std::string_view text);

// The same without allocating. Writes as many whole characters as fit before a terminating zero,
// and returns the length of all.
std::size_t copy_printable(std::string_view text, std::span<char> buffer) noexcept;

} // namespace bw
