#include "jpeg_gpu/device/view.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

namespace bw::jpeg::device {
namespace {

// Makes `surface` packed if its channels are the bytes of whole pixels.
void try_packing(Surface &surface, std::span<const Component> channels) {
    const auto first = std::ranges::min_element(channels, {}, &Component::data);
    uint32_t order = 0;
    unsigned bytes_taken = 0;
    for (uint32_t index = 0; index < channels.size(); ++index) {
        const Component &channel = channels[index];
        const uintptr_t byte =
            reinterpret_cast<uintptr_t>(channel.data) - reinterpret_cast<uintptr_t>(first->data);
        if (byte >= channels.size() || std::abs(channel.step_bytes) != std::ssize(channels) ||
            channel.step_bytes != first->step_bytes || channel.stride_bytes != first->stride_bytes)
            return;
        order |= index << 4 * byte;
        bytes_taken |= 1U << byte;
    }
    if (bytes_taken + 1 != 1U << channels.size())
        return;
    surface.layout = channels.size() == 3 ? Surface::Layout::packed3 : Surface::Layout::packed4;
    surface.first_channel = static_cast<int>(first - channels.begin());
    surface.byte_order = order;
}

Surface surface_of(std::span<const Component> channels) {
    const int step = channels[0].step_bytes;
    Surface surface{.layout = Surface::Layout::scattered,
                    .mirrored = (step < 0),
                    .transposed = std::abs(step) > std::abs(channels[0].stride_bytes),
                    .channel_count = static_cast<int>(channels.size())};
    std::ranges::copy(channels, surface.channels);
    if (std::abs(step) == 1 && std::ranges::all_of(channels, [&](const Component &channel) {
            return channel.step_bytes == step;
        }))
        surface.layout = Surface::Layout::planar;
    else if (channels.size() >= 3)
        try_packing(surface, channels);
    return surface;
}

ViewComponent view_component(const Frame &frame, int index, Upsampling upsampling) {
    const FrameComponent &own = frame.components[index];
    ViewComponent component{.index = index,
                            .width = own.width,
                            .height = own.height,
                            .upsampling = upsampling,
                            .order = order_in_frame(frame, index)};
    std::ranges::copy(own.quantisers, component.quantisers);
    return component;
}

View view_of_plane(const Frame &frame, int component, const Component &plane, int first_row,
                   int last_row) {
    const FrameComponent &own = frame.components[component];
    const int row_height = own.blocks_y * kBlockSide;
    return {.components = {view_component(frame, component, {.ratio_x = 1, .ratio_y = 1})},
            .component_count = 1,
            .colour = kGray,
            .width = own.width,
            .top = first_row * row_height,
            .bottom = std::min(last_row * row_height, own.height),
            .surface = surface_of({&plane, 1})};
}

View view_of_pixels(const Frame &frame, const Target &target, int first_row, int last_row) {
    const bool gray = target.output == kOutputGray;
    const bool luma_alone = gray && frame.colour == kYcbcr;
    const Component channels[] = {target.channels[0], target.channels[1], target.channels[2],
                                  target.alpha};
    const std::size_t colour_channels = target.alpha.data ? 4 : 3;
    View view{.component_count = luma_alone ? 1 : frame.component_count,
              .colour = luma_alone ? kGray : frame.colour,
              .width = frame.width,
              .top = first_row * mcu_height(&frame),
              .bottom = std::min(last_row * mcu_height(&frame), frame.height),
              .surface = surface_of({channels, gray ? 1 : colour_channels})};
    for (int component = 0; component < view.component_count; ++component)
        view.components[component] =
            view_component(frame, component, upsampling_of(&frame, component));
    return view;
}

} // namespace

std::vector<View> views_of(const Frame &frame, const Target &target, int first_row, int last_row) {
    if (target.output != kOutputPlanes)
        return {view_of_pixels(frame, target, first_row, last_row)};
    std::vector<View> views;
    views.reserve(frame.component_count);
    for (int component = 0; component < frame.component_count; ++component)
        views.push_back(
            view_of_plane(frame, component, target.channels[component], first_row, last_row));
    return views;
}

} // namespace bw::jpeg::device
