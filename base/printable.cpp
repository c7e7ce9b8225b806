// Walks text as UTF-8, whatever the locale.
#include "base/printable.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace bw {
namespace {

bool is_harmless(char32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool moves_text =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return is_character && !control && !moves_text;
}

// The bytes of the character that `text` starts with, or 0 if its first byte must be escaped.
std::size_t harmless_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(first));
    if (length == 0)
        return is_harmless(first) ? 1 : 0;
    if (length == 1 || length > 4 || length > text.size())
        return 0;
    char32_t code = first & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
    return code >= kLeastOfLength[length] && is_harmless(code) ? length : 0;
}

std::string_view escape(unsigned char byte, std::array<char, 4> &room) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    if (byte == '\n')
        return "\\n";
    if (byte == '\t')
        return "\\t";
    room = {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    return {room.data(), room.size()};
}

} // namespace

std::size_t copy_printable(std::string_view text, std::span<char> buffer) noexcept {
    std::size_t needed = 0;
    std::size_t written = 0;
    for (std::array<char, 4> room{}; !text.empty();) {
        const std::size_t length = harmless_length(text);
        const std::string_view piece = length > 0 ? text.substr(0, length) : escape(text[0], room);
        text.remove_prefix(std::max<std::size_t>(length, 1));
        needed += piece.size();
        if (needed < buffer.size())
            written += piece.copy(&buffer[written], piece.size());
    }
    if (!buffer.empty())
        buffer[written] = '\0';
    return needed;
}

std::string printable(std::string_view text) {
    std::string safe(copy_printable(text, {}), '\0');
    copy_printable(text, {safe.data(), safe.size() + 1});
    return safe;
}

} // namespace bw
