// A filter's input frame, and the work that has been cached for it.
#pragma once

#include "base/image.hpp"
#include "runtime/batch.hpp"

#include <blockwarp/filter.h>

#include <map>
#include <typeindex>

namespace bw {

class Filter;

// Keeps what neighbouring windows would each work out, such as a pyramid or a pair's flow.
class Cache {
public:
    // The T that is stored under `key`. The first call gets it from `make`.
    template <class T, class Make>
    std::shared_ptr<const T> get(int64_t key, const Make &make) const {
        std::shared_ptr<const void> &entry = entries_[{typeid(T), key}];
        if (!entry)
            entry = make();
        return std::static_pointer_cast<const T>(entry);
    }

    template <class T>
    [[nodiscard]] bool has(int64_t key) const {
        const auto found = entries_.find({typeid(T), key});
        return found != entries_.end() && found->second;
    }

    // Drops every T.
    template <class T>
    void forget() const {
        std::erase_if(entries_, [](const auto &entry) { return entry.first.first == typeid(T); });
    }

private:
    mutable std::map<std::pair<std::type_index, int64_t>, std::shared_ptr<const void>> entries_;
};

// All the planes of a picture, where the device can read them.
struct Pixels {
    Batch upload; // Sealed. It owns the planes.
    Image image;
    Cache cache; // For what is too large to outlive the pixels.
};

struct Frame {
    int64_t number;
    int64_t pts, duration;
    bw_rational time_base;
    Image original;                       // Its planes may be gone: only the description counts.
    std::shared_ptr<const Pixels> pixels; // Null beyond Timing::earlier_pictures.
    std::shared_ptr<const Cache> cache;   // For what is small, and lasts as long as the frame.
    std::shared_ptr<const Filter> filter; // With the options that held when the frame was sent.

    [[nodiscard]] bool is_like(const Frame &other) const {
        return original.has_layout_of(other.original);
    }

    // The picture, for the work that `batch` queues from now on.
    [[nodiscard]] const Image &read(Batch &batch) const;
};

} // namespace bw
