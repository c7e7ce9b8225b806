// Carries the input's other streams into the output: audio, subtitles, further video, data, cover
// art and attachments.
#pragma once

#include "cli/output/muxer.hpp"
#include "cli/output/track.hpp"
#include "cli/video/reader.hpp"

#include <map>
#include <memory>
#include <vector>

namespace bw::cli {

// Takes their packets from the reader for as long as it lives.
class OtherStreams {
public:
    // Their times are multiplied by `slow`.
    OtherStreams(video::Reader &source, Muxer &muxer, double slow);
    OtherStreams(const OtherStreams &) = delete;
    OtherStreams &operator=(const OtherStreams &) = delete;
    ~OtherStreams();

    // Adds each stream to a muxer that has the main video: as it is, or else converted. A warning
    // names those that are left out.
    void add_to_muxer();
    void flush();

private:
    void write(video::Packet packet);

    video::Reader &source_;
    Muxer &muxer_;
    double slow_;
    bool added_ = false;
    std::vector<video::Packet> early_packets_;
    std::map<int, std::unique_ptr<Track>> tracks_; // By the input's stream; null takes no packets.
};

} // namespace bw::cli
