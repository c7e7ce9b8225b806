// Finds the pointers in a struct, so that no list of them has to be kept by hand.
//
// An aggregate can be initialised from a flat list of its scalars, however deeply they are nested.
// A Probe converts to any scalar: to a pointer with all bits set, and to zero otherwise.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace bw::opencl {

constexpr std::size_t kWordBytes = sizeof(void *);

namespace detail {

struct Probe {
    template <class T>
        requires std::is_scalar_v<T>
    operator T() const { // NOLINT(google-explicit-constructor)
        if constexpr (std::is_pointer_v<T>)
            return reinterpret_cast<T>(UINTPTR_MAX); // NOLINT(performance-no-int-to-ptr)
        else
            return T{};
    }
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
template <class T, std::size_t... kIndex>
auto probed(std::index_sequence<kIndex...> /*scalars*/) -> decltype(T{((void)kIndex, Probe{})...}) {
    return T{((void)kIndex, Probe{})...};
}
#pragma GCC diagnostic pop

// By bisection: T takes kLow scalars, and no more than kHigh.
template <class T, std::size_t kLow = 0, std::size_t kHigh = sizeof(T)>
constexpr std::size_t count_scalars() {
    constexpr std::size_t kMiddle = (kLow + kHigh + 1) / 2;
    if constexpr (kLow == kHigh)
        return kLow;
    else if constexpr (requires { probed<T>(std::make_index_sequence<kMiddle>()); })
        return count_scalars<T, kMiddle, kHigh>();
    else
        return count_scalars<T, kLow, kMiddle - 1>();
}

} // namespace detail

// For each word of T, whether it is a pointer.
template <class T>
std::array<bool, sizeof(T) / kWordBytes> find_pointers() {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % kWordBytes == 0);
    const T marked = detail::probed<T>(std::make_index_sequence<detail::count_scalars<T>()>());
    std::array<uintptr_t, sizeof(T) / kWordBytes> words{};
    std::memcpy(words.data(), &marked, sizeof marked);
    std::array<bool, words.size()> is_pointer{};
    for (std::size_t i = 0; i < words.size(); ++i)
        is_pointer[i] = words[i] == UINTPTR_MAX;
    return is_pointer;
}

} // namespace bw::opencl
