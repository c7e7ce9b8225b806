// Decodes the tiles one by one, and has the filter xstack place them.
#include "cli/video/tiles.hpp"

#include "cli/video/filter_graph.hpp"

#include <fmt/format.h>

namespace bw::video {
namespace {

Frame decode_tile(const AVStream &stream, const AVPacket &packet) {
    const Codec decoder = open_decoder(stream);
    Frame tile = make_frame();
    if (avcodec_send_packet(decoder.get(), &packet) < 0 ||
        avcodec_send_packet(decoder.get(), nullptr) < 0 ||
        avcodec_receive_frame(decoder.get(), tile.get()) < 0)
        return nullptr;
    tile->pts = 0;
    return tile;
}

std::string stacking_filter(const MainVideo &photo) {
    if (photo.tiles.size() == 1)
        return "null";
    std::vector<std::string> places;
    places.reserve(photo.tiles.size());
    for (const MainVideo::Tile &tile : photo.tiles)
        places.push_back(fmt::format("{}_{}", tile.x, tile.y));
    return fmt::format("xstack=inputs={}:layout={}:fill=0x{:02x}", places.size(),
                       fmt::join(places, "|"), fmt::join(photo.background, ""));
}

} // namespace

Frame assemble_tiles(const MainVideo &photo, const std::map<int, Packet> &packets) {
    std::vector<Frame> tiles;
    for (const MainVideo::Tile &tile : photo.tiles) {
        const auto packet = packets.find(tile.stream->index);
        if (packet == packets.end() ||
            !tiles.emplace_back(decode_tile(*tile.stream, *packet->second)))
            return nullptr;
    }

    // xstack makes a new frame, which knows nothing of the tiles' colours.
    const Frame first(allocated(av_frame_clone(tiles.front().get())));
    FilterGraph graph(photo.stream->time_base);
    graph.push(tiles, stacking_filter(photo));
    graph.flush();
    Frame whole = graph.pull();
    if (!whole)
        return nullptr;
    check(av_frame_copy_props(whole.get(), first.get()), "cannot put the tiles together");
    if (!photo.icc_profile.empty())
        set_side_data(*whole, AV_FRAME_DATA_ICC_PROFILE, photo.icc_profile);
    av_frame_remove_side_data(whole.get(), AV_FRAME_DATA_DISPLAYMATRIX); // The grid's counts.
    return whole;
}

} // namespace bw::video
