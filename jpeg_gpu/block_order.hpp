// The order of a component's blocks, in a frame's coefficients or in a scan.
#pragma once

#include "jpeg_gpu/file.hpp"

namespace bw::jpeg {

struct BlockOrder {
    int mcus_x, mcus_y, blocks_per_mcu;
    int first_block, blocks_x, blocks_y; // The component's own, in an MCU.

    [[nodiscard]] BW_FUNCTION int index_of(unsigned x, unsigned y) const {
        const unsigned mcu = y / blocks_y * mcus_x + x / blocks_x;
        return static_cast<int>(mcu * blocks_per_mcu + first_block + y % blocks_y * blocks_x +
                                x % blocks_x);
    }
};

inline BlockOrder order_in_frame(const Frame &frame, int component) {
    const FrameComponent &own = frame.components[component];
    return {frame.mcus_x,    frame.mcus_y, frame.blocks_per_mcu,
            own.first_block, own.blocks_x, own.blocks_y};
}

// `component` is an index in the frame, and must be one of the scan's.
inline BlockOrder order_in_scan(const Frame &frame, const Scan &scan, int component) {
    if (scan.components.size() == 1) {
        const FrameComponent &own = frame.components[component];
        return {divide_up(own.width, kBlockSide), divide_up(own.height, kBlockSide), 1, 0, 1, 1};
    }
    BlockOrder order = order_in_frame(frame, component);
    order.blocks_per_mcu = 0;
    for (const ScanComponent &member : scan.components) {
        if (member.index == component)
            order.first_block = order.blocks_per_mcu;
        const FrameComponent &own = frame.components[member.index];
        order.blocks_per_mcu += own.blocks_x * own.blocks_y;
    }
    return order;
}

} // namespace bw::jpeg
