// The exhaustive pass alone, on planes that are already on its device.
#pragma once

#include "bench/clip.hpp"
#include "me_core/passes/exhaustive.h"
#include "runtime/batch.hpp"

#include <array>

namespace bw::bench {

// What is searched, with the names and the meanings of the engine's options.
struct Variant {
    const char *name;
    const char *options;
    int depth = 8;
};

constexpr Variant kAllPus = {"all PUs, range 32", "range=32"};
constexpr Variant kTenBits = {"all PUs, 10 bits", "range=32", 10};

// One change at a time from kAllPus, to show whether any falls off a cliff.
constexpr std::array kSweep = std::to_array<Variant>({
    {"all PUs, range 8", "range=8"},
    {"all PUs, range 64", "range=64"},
    {"all PUs, SSD", "range=32:metric=ssd"},
    {"all PUs, SATD", "range=32:metric=satd"},
    kTenBits,
    {"all PUs, 12 bits, SSD", "range=32:metric=ssd", 12},
    {"block 8, range 32", "range=32:block=8"},
    {"block 4, range 4", "range=4:block=4"},
});

class BareSearch {
public:
    // Deeper samples are the clip's, scaled.
    BareSearch(const std::shared_ptr<Device> &device, const Clip &clip, const Variant &variant);

    // Of one frame in the one before it; any number picks such a pair.
    [[nodiscard]] me::ExhaustivePass pass(int pair) const;
    // Only queues it, on a GPU.
    void run(int pair) const;
    // Of the last run.
    [[nodiscard]] std::vector<me::Match> matches() const;

    // Runs both on their first pair, and throws unless every PU has the same match.
    void check_against(const BareSearch &other) const;

    // Pixels x candidates: each counts once, however many PUs use it.
    [[nodiscard]] double differences() const;
    [[nodiscard]] Queue &queue() const { return batch_.queue(); }

private:
    template <class Sample>
    me::Plane upload(const Gray &frame, int depth);

    Batch batch_;
    std::vector<me::Plane> planes_;
    me::ExhaustivePass pass_{};
};

} // namespace bw::bench
