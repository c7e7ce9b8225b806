// Decodes anything that FFmpeg reads into the frames that ffmpeg would hand to our filters.
#pragma once

#include "cli/video/appended_pictures.hpp"
#include "cli/video/demuxer.hpp"
#include "cli/video/filter_graph.hpp"
#include "cli/video/orientation.hpp"

#include <functional>

namespace bw::video {

// Frames come upright, in display order, and in a format that image_of() takes. Failures throw
// std::runtime_error; damage is skipped and reported by damaged().
//
//     Reader reader("clip.mp4", {});
//     while (const Frame frame = reader.read())
//         use(image_of(*frame), reader.seconds(*frame));
class Reader {
public:
    struct Settings {
        std::string pixel_format; // Such as "gray". Empty keeps the input's where possible.
        AVIOInterruptCB interrupt{};
        // JPEG files as libjpeg-turbo reads them. FFmpeg's own decoder misreads some, in silence.
        bool exact_photos = false;
        // An interlaced frame stays as it is stored, if rotating it would turn its fields from rows
        // into columns. upright() rotates it later.
        bool fields_as_rows = false;
    };

    Reader(const std::string &name, const Settings &settings);

    // Null at the end. A frame's pts and duration are always set, in time_base().
    Frame read();
    // Applies the rotation that `fields_as_rows` has deferred, if any.
    Frame upright(Frame frame);

    // Has read() pass on the packets of other streams as it meets them.
    void forward_packets(std::function<void(Packet)> sink) { other_packets_ = std::move(sink); }

    [[nodiscard]] const Demuxer &input() const { return demuxer_; }
    [[nodiscard]] AVRational time_base() const { return demuxer_.video().stream->time_base; }
    [[nodiscard]] AVRational frame_rate() const { return frame_rate_; }
    [[nodiscard]] double seconds(std::int64_t time) const;
    [[nodiscard]] double seconds(const AVFrame &frame) const { return seconds(frame.pts); }
    [[nodiscard]] bool damaged() const { return damaged_ || demuxer_.damaged(); }

private:
    Frame decode();
    Frame decode_tiles();
    Packet read_packet();
    void note_failure(int status);
    void set_times(AVFrame &frame);
    void mark_fields(AVFrame &frame);
    void take_orientation(AVFrame &frame);
    Frame prepare(Frame frame);
    Frame convert(FilterGraph &graph, Frame frame, const std::string &filters) const;

    Demuxer demuxer_;
    AppendedPictures appended_;
    Codec decoder_;
    FilterGraph graph_;
    FilterGraph rotation_graph_; // For upright().
    std::string pixel_formats_;
    Orientation orientation_; // Of the latest frame.
    AVRational frame_rate_;
    std::function<void(Packet)> other_packets_;
    std::int64_t next_pts_ = 0;
    bool keeps_yuv_;
    bool fields_as_rows_;
    bool frames_state_fields_ = false;
    bool input_ended_ = false;
    bool damaged_ = false;
};

} // namespace bw::video
