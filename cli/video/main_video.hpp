// Which of a container's pictures ffmpeg takes, and what the container says about showing them.
#pragma once

#include "cli/video/av.hpp"

#include <array>
#include <optional>
#include <vector>

namespace bw::video {

// One stream, or a photo whose tiles are a stream each, as in HEIC and AVIF.
struct MainVideo {
    struct Tile {
        const AVStream *stream;
        int x, y;
    };
    struct Margins {
        std::int64_t top, bottom, left, right;
    };

    [[nodiscard]] bool includes(int stream_index) const;

    AVStream *stream = nullptr; // Of a tiled photo, the first tile's.
    std::vector<Tile> tiles;
    std::array<std::uint8_t, 4> background{}; // RGBA, where no tile lies.
    int width = 0, height = 0;
    std::optional<Margins> crop;
    std::span<const std::uint8_t> display_matrix;
    std::span<const std::uint8_t> icc_profile;
};

// Never cover art. Nothing if the container has no video.
std::optional<MainVideo> find_main_video(const AVFormatContext &container);

} // namespace bw::video
