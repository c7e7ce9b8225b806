// Ranks streams and tile grids. av_find_best_stream() will not do: it knows no grids, and it goes
// by bit rate where ffmpeg goes by size.
#include "cli/video/main_video.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <tuple>

namespace bw::video {
namespace {

// Being marked as the default counts as this many pixels.
constexpr std::int64_t kWorthOfDefault = 5'000'000;

struct Candidate {
    MainVideo video;
    int disposition;

    // Broadcasts announce streams that never carry a packet.
    [[nodiscard]] auto rank() const {
        return std::tuple((video.stream->event_flags & AVSTREAM_EVENT_FLAG_NEW_PACKETS) != 0,
                          std::int64_t{video.width} * video.height +
                              (disposition & AV_DISPOSITION_DEFAULT ? kWorthOfDefault : 0));
    }
};

MainVideo video_of(AVStream &stream) {
    MainVideo video{.stream = &stream,
                    .width = stream.codecpar->width,
                    .height = stream.codecpar->height,
                    .display_matrix = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX),
                    .icc_profile = side_data(stream, AV_PKT_DATA_ICC_PROFILE)};
#if BW_FFMPEG_7_1
    if (const auto words = side_data(stream, AV_PKT_DATA_FRAME_CROPPING); words.size() >= 16)
        video.crop = {AV_RL32(words.data()), AV_RL32(&words[4]), AV_RL32(&words[8]),
                      AV_RL32(&words[12])};
#endif
    return video;
}

#if BW_FFMPEG_7_0
MainVideo video_of(const AVStreamGroup &group) {
    const AVStreamGroupTileGrid &grid = *group.params.tile_grid;
    MainVideo video{.stream = group.streams[0], .width = grid.width, .height = grid.height};
    for (const auto &place : std::span(grid.offsets, grid.nb_tiles))
        video.tiles.push_back({group.streams[place.idx], place.horizontal, place.vertical});
    std::ranges::copy(grid.background, video.background.begin());
    if (grid.coded_width != grid.width || grid.coded_height != grid.height)
        video.crop = {grid.vertical_offset, grid.coded_height - grid.height - grid.vertical_offset,
                      grid.horizontal_offset,
                      grid.coded_width - grid.width - grid.horizontal_offset};
#if BW_FFMPEG_8_0
    for (const AVPacketSideData &data : std::span(grid.coded_side_data, grid.nb_coded_side_data)) {
        if (data.type == AV_PKT_DATA_DISPLAYMATRIX)
            video.display_matrix = {data.data, data.size};
        if (data.type == AV_PKT_DATA_ICC_PROFILE)
            video.icc_profile = {data.data, data.size};
    }
#endif
    return video;
}
#endif

} // namespace

bool MainVideo::includes(int stream_index) const {
    return stream->index == stream_index || std::ranges::any_of(tiles, [&](const Tile &tile) {
               return tile.stream->index == stream_index;
           });
}

std::optional<MainVideo> find_main_video(const AVFormatContext &container) {
    std::vector<Candidate> candidates;
#if BW_FFMPEG_7_0
    for (const auto *group : std::span(container.stream_groups, container.nb_stream_groups)) {
        if (group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID && group->nb_streams > 0)
            candidates.push_back({video_of(*group), group->disposition});
    }
#endif
    for (AVStream *stream : std::span(container.streams, container.nb_streams)) {
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover(*stream))
            candidates.push_back({video_of(*stream), stream->disposition});
    }
    if (candidates.empty())
        return std::nullopt;
    return std::ranges::max_element(candidates, {}, &Candidate::rank)->video;
}

} // namespace bw::video
