#include "report/overlay/figures.hpp"

#include "report/overlay/palette.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bw::report {
namespace {

constexpr Rgb kPastColour{0.3F, 0.9F, 1};
constexpr Rgb kPuEdgeColour{1, 0.8F, 0.15F};

struct Velocity {
    float x, y; // Pixels a frame, forward in time.

    [[nodiscard]] float speed() const { return std::sqrt(x * x + y * y); }
};

Velocity velocity_of(const bw_block &block) {
    const auto scale = static_cast<float>(4 * block.reference);
    return {block.mv.x / scale, block.mv.y / scale};
}

// Takes any amount to between 0 and 1, and `half` to the middle.
float saturate(float amount, float half) {
    return amount / (amount + half);
}

// The mean error of a pixel, in steps of an 8-bit sample, that would give the block's cost.
float cost_per_pixel(const bw_block &block, me::Metric metric, int depth) {
    const float mean = static_cast<float>(block.cost) / (round_up(block.width, me::kCellSize) *
                                                         round_up(block.height, me::kCellSize));
    // The halved Hadamard sum of noise is about twice its SAD.
    const float error = metric == me::kSsd    ? std::sqrt(mean)
                        : metric == me::kSatd ? mean / 2
                                              : mean;
    return error / (1 << (depth - 8));
}

} // namespace

// Both directions list the partition's blocks in one order.
void list_chosen_blocks(const bw_field &field, std::vector<ChosenBlock> &blocks) {
    blocks.clear();
    std::array<std::size_t, 2> counts{};
    for (const bw_block &block : std::span(field.blocks, field.block_count)) {
        if (!block.chosen)
            continue;
        const int direction = block.reference > 0 ? 1 : 0;
        if (counts[direction] == blocks.size())
            blocks.push_back({{block.x, block.y, block.width, block.height}, {}});
        blocks[counts[direction]++].matches[direction] = &block;
    }
}

// A power of two keeps the arrows in step with the blocks, and gives 36 to 72 of them across.
Figures::Figures(DisplayList &list, const bw_field &field, std::span<const ChosenBlock> blocks)
    : list_(list),
      field_(field),
      blocks_(blocks),
      long_side_(std::max(field.width, field.height)),
      arrow_spacing_(static_cast<int>(std::bit_floor(std::max(long_side_ / 36U, 16U)))) {}

void Figures::add_flow() {
    const Wheel wheel = make_wheel(long_side_);
    for (const ChosenBlock &block : blocks_) {
        const Velocity velocity = velocity_of(block.first());
        list_.add_box(block.area, wheel_ink(&wheel, static_cast<int>(velocity.x * kSpeedUnit),
                                            static_cast<int>(velocity.y * kSpeedUnit)));
    }
}

void Figures::add_heat(Rectangle area, float heat, bool inset) {
    const int dx = inset ? area.width / 4 : 0;
    const int dy = inset ? area.height / 4 : 0;
    list_.add_box({area.x + dx, area.y + dy, area.width - 2 * dx, area.height - 2 * dy},
                  make_ink(heat_colour(heat), inset ? 1 : kFillOpacity));
}

void Figures::add_costs(me::Metric metric, int depth, bool inset) {
    constexpr float kHalfHeatError = 4;
    for (const ChosenBlock &block : blocks_)
        add_heat(block.area, saturate(cost_per_pixel(block.first(), metric, depth), kHalfHeatError),
                 inset);
}

void Figures::add_confidence(bool inset) {
    for (const ChosenBlock &block : blocks_)
        add_heat(block.area, static_cast<float>(block.first().confidence) / 100, inset);
}

// A block draws its top and left edges light and its other two dark, so every edge shows on any
// background. Small blocks get thinner, fainter lines, or the picture would vanish under them.
void Figures::add_partition(bool faint) {
    const float strength = faint ? 0.65F : 1;
    const int full_width = std::max((long_side_ + 480) / 1920, 1);
    for (const ChosenBlock &block : blocks_) {
        const auto [x, y, width, height] = block.area;
        const int cu_size = block.first().cu_size;
        const int line = std::min({full_width, std::max(cu_size / 8, 1), width, height});
        const bool roomy = cu_size >= 16 * line;
        if (roomy) {
            const Ink shadow = make_ink(kBlack, 0.3F * strength);
            list_.add_box({x, y + height - line, width, line}, shadow);
            list_.add_box({x + width - line, y, line, height - line}, shadow);
        }
        const auto ink = [&](int position) {
            return make_ink(position % cu_size == 0 ? kWhite : kPuEdgeColour,
                            (roomy ? 0.7F : 0.5F) * strength);
        };
        list_.add_box({x, y, width, line}, ink(y));
        list_.add_box({x, y + line, line, height - line}, ink(x));
    }
}

// Arrows stand on a regular grid, each for the block under it, so they keep their places and their
// distance however the partition changes.
void Figures::add_arrows() {
    const int step = std::max(arrow_spacing_, field_.block_size); // A power of two.
    // The middle of the part of a grid cell that lies in the picture.
    const auto middle = [step](int start, int side) {
        return start + std::min(step, side - start) / 2;
    };
    for (const ChosenBlock &block : blocks_) {
        const Rectangle area = block.area;
        for (int top = area.y & -step; top < area.y + area.height; top += step) {
            for (int left = area.x & -step; left < area.x + area.width; left += step) {
                const int x = middle(left, field_.width);
                const int y = middle(top, field_.height);
                if (x >= area.x && x < area.x + area.width && y >= area.y &&
                    y < area.y + area.height)
                    add_arrow({static_cast<float>(x), static_cast<float>(y)}, block);
            }
        }
    }
}

// At true length most motion would be too short to see, and fast motion a tangle. So the length
// grows with the root of the speed until arrows nearly touch, and then their colour takes over.
void Figures::add_arrow(Position centre, const ChosenBlock &block) {
    const auto spacing = static_cast<float>(arrow_spacing_);
    const float full_speed = spacing / 5;
    const auto half_arrow = [&](Velocity velocity) {
        const float speed = velocity.speed();
        const float length = 0.9F * spacing * std::sqrt(std::min(speed / full_speed, 1.0F));
        const float scale = speed > 0 ? length / (2 * speed) : 0;
        return Velocity{scale * velocity.x, scale * velocity.y};
    };
    const bool both = block.matches[0] && block.matches[1];
    const Velocity latest = velocity_of(both ? *block.matches[1] : block.first());
    const Velocity in = half_arrow(velocity_of(block.first()));
    const Velocity out = half_arrow(latest);
    const Position tail{centre.x - in.x, centre.y - in.y};
    const Position tip{centre.x + out.x, centre.y + out.y};
    const float width = 0.35F + spacing / 20;
    const float outline = 0.6F + spacing / 60;

    if (both && in.speed() > 0)
        list_.add_arrow(tail, centre, {width, 0, outline, make_ink(kPastColour, 1)});
    if (out.speed() > 0) {
        constexpr float kDoublingsToRed = 4;
        const Rgb colour = speed_colour(std::log2(latest.speed() / full_speed) / kDoublingsToRed);
        const float head = std::min(0.8F + spacing / 4, (both ? 1.0F : 1.2F) * out.speed());
        list_.add_arrow(both ? centre : tail, tip, {width, head, outline, make_ink(colour, 1)});
    } else { // A faint dot tells "still" from "not drawn".
        list_.add_arrow({centre.x - width / 2, centre.y}, {centre.x + width / 2, centre.y},
                        {width, 0, outline, make_ink(kWhite, 0.5F)});
    }
}

} // namespace bw::report
