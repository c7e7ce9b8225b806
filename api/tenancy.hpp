// Which process may use an engine. A forked child takes over its copy at its first call, provided
// that the copy is sound: no call was under way at the fork, and the engine had neither a GPU nor
// threads of its own. Any other copy has locks that no one will release, and is refused.
#pragma once

#include "base/home_process.hpp"
#include "runtime/device.hpp"

#include <atomic>
#include <cstdint>

#include <unistd.h>

namespace bw::api {

class Tenancy {
public:
    // Lasts for one call on the engine. Throws in a child that cannot take the engine over.
    class Call {
    public:
        explicit Call(Tenancy &tenancy) : state_(tenancy.state_) {
            const std::uint64_t here = this_process();
            for (std::uint64_t seen = state_;;) {
                const std::uint64_t uses = seen & kUses;
                if (uses != 0 && seen - uses != here)
                    fail_as_inherited("engine");
                if (state_.compare_exchange_weak(seen, here + uses + 1))
                    return;
            }
        }
        Call(const Call &) = delete;
        Call &operator=(const Call &) = delete;
        ~Call() { --state_; }

    private:
        std::atomic<std::uint64_t> &state_;
    };

    // From now on no child can take the engine over.
    void pin() { state_ |= kPinned; }
    void pin_if_gpu(const Device &device) {
        if (!device.is_host())
            pin();
    }

    [[nodiscard]] bool is_here() const { return (state_ & ~kUses) == this_process(); }

private:
    // The process's id lies above the uses: the pin, and the count of calls under way.
    static constexpr std::uint64_t kUses = 0xFFFF'FFFF;
    static constexpr std::uint64_t kPinned = 0x8000'0000;

    static std::uint64_t this_process() { return static_cast<std::uint64_t>(getpid()) << 32; }

    std::atomic<std::uint64_t> state_ = this_process();
};

} // namespace bw::api
