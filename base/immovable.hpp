// The base of an interface whose objects own a handle, and so are neither copied nor moved.
#pragma once

namespace bw {

class Immovable {
public:
    Immovable() = default;
    Immovable(const Immovable &) = delete;
    Immovable &operator=(const Immovable &) = delete;
    virtual ~Immovable() = default;
};

} // namespace bw
