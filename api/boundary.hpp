// What every function of the C API does at its edge: check what came in, and let nothing throw.
#pragma once

#include "api/tenancy.hpp"
#include "base/fail.hpp"
#include "base/image.hpp"

#include <blockwarp/motion.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <type_traits>

namespace bw::api {

// In a catch block: keeps the exception's message for bw_error_message() and gives its status.
bw_status record_current_exception() noexcept;

// Runs `body`, which returns a status or nothing.
template <class Body>
bw_status guarded(const Body &body) noexcept {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
            body();
            return BW_OK;
        } else {
            return body();
        }
    } catch (...) {
        return record_current_exception();
    }
}

template <class T>
T &required(T *pointer, const char *name) {
    if (!pointer)
        fail(BW_ERROR_ARGUMENT, "{} is NULL", name);
    return *pointer;
}

inline int within(int value, int least, int most, const char *name) {
    if (value != least && least == most)
        fail(BW_ERROR_ARGUMENT, "{}={}: must be {}", name, value, least);
    if (value < least || value > most)
        fail(BW_ERROR_ARGUMENT, "{}={}: must be {} to {}", name, value, least, most);
    return value;
}

// Calls on one engine take turns.
template <class Engine, class Body>
bw_status in_turn(Engine *engine, const char *name, const Body &body) noexcept {
    return guarded([&] {
        const Tenancy::Call call(required(engine, name).tenancy);
        const std::scoped_lock lock(engine->turn);
        return body();
    });
}

// A forked child leaves what its parent made alone: freeing it could wait for a thread, a lock or a
// GPU that the child does not have.
template <class Handle, class Home, class Owner>
void destroy_at_home(const Handle *handle, Home Owner::*home) {
    if (handle && (handle->*home).is_here())
        delete handle;
}

// A parameter that receives a new handle: null until the call succeeds.
template <class T>
T *&result(T **pointer, const char *name) {
    return required(pointer, name) = nullptr;
}

// When a struct grows, give it a specialisation here that keeps its first size.
template <class Struct>
constexpr std::size_t kFirstSize = sizeof(Struct);
template <>
inline constexpr std::size_t kFirstSize<bw_host> = offsetof(bw_host, interrupted);
template <>
inline constexpr std::size_t kFirstSize<bw_image> = offsetof(bw_image, alpha);
template <>
inline constexpr std::size_t kFirstSize<bw_field> = offsetof(bw_field, cut_score);

template <class Struct>
void check_size(const Struct &given, const char *name) {
    if (given.size < kFirstSize<Struct> || given.size > sizeof(Struct) + 4096)
        fail(BW_ERROR_ARGUMENT, "{}->size={}: set it to the size of the struct", name, given.size);
}

// A struct from a caller of any release. Fields that it lacks are 0; fields that this release
// lacks must be.
template <class Struct>
Struct read_struct(const Struct *pointer, const char *name) {
    check_size(required(pointer, name), name);
    const auto *bytes = reinterpret_cast<const unsigned char *>(pointer);
    const std::size_t known = std::min(pointer->size, sizeof(Struct));
    if (std::any_of(bytes + known, bytes + pointer->size, [](auto byte) { return byte != 0; }))
        fail(BW_ERROR_ARGUMENT, "{} sets fields that blockwarp {} lacks", name, bw_version());
    Struct copy{};
    std::memcpy(&copy, pointer, known);
    return copy;
}

// Fills as much of the caller's struct as both know.
template <class Struct>
void write_struct(Struct *pointer, Struct value, const char *name) {
    check_size(required(pointer, name), name);
    value.size = std::min(pointer->size, sizeof(Struct));
    std::memcpy(pointer, &value, value.size);
}

inline bw_host read_host(const bw_host *host) {
    return host ? read_struct(host, "host") : bw_host{};
}

inline Image read_image(const bw_image *image, const char *name) {
    return Image(read_struct(image, name));
}

} // namespace bw::api
