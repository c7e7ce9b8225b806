// One picture's hints for an encoder.
//
// The search for the cheapest vectors gives every PU a whole-pixel vector into each reference. Each
// CU refines its PUs' to quarter pixels by SATD, and then tries its neighbours', with bits counted
// from them as an encoder would. From those costs and a rough intra cost, the policy says what is
// worth trying.
#pragma once

#include "me_core/hints/slice.h"
#include "me_core/picture.hpp"
#include "runtime/awaited.hpp"

#include <array>
#include <vector>

namespace bw::me {

struct WeightedPicture {
    std::shared_ptr<const Picture> picture;
    int weight_change = 0, offset = 0;

    bool operator==(const WeightedPicture &) const = default;
};

// bw_hint_request, with its numbers in their ranges.
struct HintRequest {
    std::shared_ptr<const Picture> current;
    std::array<std::vector<WeightedPicture>, 2> lists;
    int qp = 0;
    const int8_t *qp_offsets = nullptr;
    bool square_only = false, full_rdo = false;
    int haste = 0;
};

extern const Policy kFittedPolicy;

// Safe to use from any thread.
class EncoderHints {
public:
    // Queues the work in `batch`.
    EncoderHints(Batch batch, const Settings &settings, const HintRequest &request);

    // Whether they can be read.
    bool wait(bool block) { return work_.wait(block); }

    // Null until then, and for a place that does not exist.
    [[nodiscard]] const CuHint *cu(int x, int y, int side) const;
    [[nodiscard]] const PuHint *pus(const CuHint &cu, int list, int place) const;

private:
    Slice slice_{};
    std::shared_ptr<Buffer> cus_;
    std::vector<std::shared_ptr<Buffer>> pus_; // For each searched reference.
    Awaited work_;
};

} // namespace bw::me
