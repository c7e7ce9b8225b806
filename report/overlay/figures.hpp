// Turns a field's chosen blocks into primitives. Sizes and colour scales follow from the picture's
// size alone, so a colour or a length means the same in every frame of a clip.
#pragma once

#include "me_core/cost.h"
#include "report/overlay/display_list.hpp"

#include <blockwarp/motion.h>

#include <array>
#include <span>
#include <vector>

namespace bw::report {

// A block of the chosen partition, which both directions share.
struct ChosenBlock {
    Rectangle area;
    std::array<const bw_block *, 2>
        matches; // With an earlier and a later reference; one may be null.

    [[nodiscard]] const bw_block &first() const { return *matches[matches[0] ? 0 : 1]; }
};

// Replaces `blocks` by those of `field`, which they point into.
void list_chosen_blocks(const bw_field &field, std::vector<ChosenBlock> &blocks);

class Figures {
public:
    Figures(DisplayList &list, const bw_field &field, std::span<const ChosenBlock> blocks);

    void add_flow();
    // `inset` leaves a border around each block, through which the flow shows.
    void add_costs(me::Metric metric, int depth, bool inset);
    void add_confidence(bool inset);
    // `faint` lets arrows stand out from the lines.
    void add_partition(bool faint);
    void add_arrows();

private:
    void add_heat(Rectangle area, float heat, bool inset);
    void add_arrow(Position centre, const ChosenBlock &block);

    DisplayList &list_;
    const bw_field &field_;
    std::span<const ChosenBlock> blocks_;
    int long_side_;
    int arrow_spacing_;
};

} // namespace bw::report
