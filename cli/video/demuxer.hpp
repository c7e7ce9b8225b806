// Opens an input and gives its packets, on the clock that ffmpeg would give them.
#pragma once

#include "cli/video/main_video.hpp"

#include <optional>
#include <string>
#include <vector>

namespace bw::video {

class Demuxer {
public:
    // `name` is as for url_for(). `interrupt` can end a read that blocks.
    Demuxer(const std::string &name, AVIOInterruptCB interrupt);

    // The next packet of any stream, with times that start at 0; null at the end.
    Packet read();

    [[nodiscard]] AVFormatContext &container() const { return *container_; }
    [[nodiscard]] const MainVideo &video() const { return video_; }
    // In seconds, if the input states it.
    [[nodiscard]] std::optional<double> duration() const;
    // Whether packets were damaged or, after the end, whether some are missing.
    [[nodiscard]] bool damaged() const { return damaged_; }

private:
    void check_size() const;
    void retime(AVPacket &packet);
    void check_end(int status);

    std::string action_;
    Input container_;
    MainVideo video_;
    // Times are in AV_TIME_BASE.
    std::int64_t offset_ = 0;
    std::int64_t latest_time_ = 0;        // The end of the packets so far, before the offset.
    std::vector<std::int64_t> next_time_; // Where each stream's next packet is expected.
    std::int64_t bytes_used_ = 0;
    bool damaged_ = false;
};

} // namespace bw::video
