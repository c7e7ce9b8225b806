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
    [[nodiscard]] bool is(std::string_view format_name) const {
        return format().name == format_name;
    }
    // The start of an error's message.
    [[nodiscard]] const std::string &action() const { return action_; }

    void copy_tags(const AVFormatContext &source);
    // It has the tags, such as the language, of `source`.
    AVStream &add_stream(const AVStream &source);
    // Opens an encoder as this container needs it, and describes it in `stream`.
    void open_encoder(AVCodecContext &encoder, video::Dictionary &options, AVStream &stream) const;

    // Once every stream is described. Packets that came earlier have waited for this.
    void start();
    [[nodiscard]] bool started() const { return started_; }
    void write(video::Packet packet, AVRational time_base, const AVStream &stream);
    void finish();

private:
    struct Close {
        void operator()(AVFormatContext *container) const;
    };

    void write_now(AVPacket &packet);

    std::string action_;
    std::unique_ptr<AVFormatContext, Close> container_;
    std::vector<video::Packet> waiting_;
    std::vector<std::int64_t> last_dts_;
    bool started_ = false;
};

// Whether `format` takes the stream's packets as they are.
bool can_hold(const AVOutputFormat &format, const AVStream &stream);

} // namespace bw::cli
