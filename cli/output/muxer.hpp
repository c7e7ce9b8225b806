// Interleaves packets into a container.
#pragma once

#include "cli/video/av.hpp"

#include <string>
#include <vector>

namespace bw::cli {

class Muxer {
public:
    // `url` is opened by start(). Errors speak of `name`.
    Muxer(const AVOutputFormat &format, const std::string &url, const std::string &name);

    [[nodiscard]] const AVOutputFormat &format() const { return *container_->oformat; }
    // Whether the format is one of these, as in "mp4,mov".
    [[nodiscard]] bool is(const char *format_names) const;
    [[nodiscard]] const std::string &name() const { return name_; }
    // The start of an error's message.
    [[nodiscard]] std::string action() const { return "cannot write " + name_; }

    // Takes the tags and the chapters, whose times are multiplied by `slow`.
    void copy_metadata(const AVFormatContext &source, double slow);
    // Adds a stream that has the tags of `source`, such as its language.
    AVStream &add_stream(const AVStream &source);
    // Adds a stream in place of `source`, unless the container cannot hold it beside those it has.
    AVStream *add_if_held(const AVStream &source, const AVCodecParameters &codec);
    // The same for what `encoder` makes, which this opens.
    AVStream *add_if_held(const AVStream &source, AVCodecContext &encoder);
    // Opens an encoder as this container needs it. Returns FFmpeg's status.
    int open_encoder(AVCodecContext &encoder, video::Dictionary &options) const;

    // Writes the header, and the packets that came early. Call it once every stream is added.
    void start();
    [[nodiscard]] bool started() const { return started_; }
    void write(video::Packet packet, AVRational time_base, const AVStream &stream);
    void finish();

private:
    struct Close {
        void operator()(AVFormatContext *container) const;
    };

    [[nodiscard]] bool lists(const AVCodecParameters &codec) const;
    [[nodiscard]] bool accepts_header(const AVStream &source, const AVCodecParameters &codec) const;
    void write_now(AVPacket &packet);

    std::string name_;
    std::unique_ptr<AVFormatContext, Close> container_;
    std::vector<video::Packet> waiting_;
    std::vector<std::int64_t> last_dts_;
    bool started_ = false;
};

} // namespace bw::cli
