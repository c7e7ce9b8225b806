// From an output's name to its format, its encoder and its files.
#include "cli/output/video_writer.hpp"

#include "cli/console.hpp"
#include "cli/output/encoder_choice.hpp"
#include "cli/output/metadata.hpp"
#include "cli/output/other_streams.hpp"
#include "cli/output/overwrite_guard.hpp"
#include "cli/output/video_track.hpp"
#include "cli/usage_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include <unistd.h>

namespace bw::cli {
namespace {

using namespace video;

constexpr std::string_view kPipe = "-";

bool is_picture(const AVOutputFormat &format) {
    return format.name == std::string_view("image2");
}

// FFmpeg's guess would also be swayed by a % in the name.
std::string example_name(const std::string &path) {
    if (path == kPipe)
        return "example.y4m";
    const std::size_t dot = path.rfind('.');
    return dot == std::string::npos ? "example" : "example" + path.substr(dot);
}

// One file, or the standard output.
class FileWriter final : public VideoWriter {
public:
    // Of numbered pictures, only the first looks at the input's other streams and its metadata.
    FileWriter(OutputPlan plan, std::optional<blockwarp::Output> file, Reader &source,
               bool first = true)
        : plan_(std::move(plan)),
          source_(source),
          input_(source.input().container()),
          file_(std::move(file)),
          muxer_(*plan_.format, file_ ? "file:" + file_->path() : "pipe:1",
                 file_ ? plan_.settings.path : "the standard output") {
        muxer_.copy_metadata(input_, plan_.settings.slow.value_or(1));
        if (first)
            others_.emplace(source, muxer_, plan_.settings.slow.value_or(1));
    }

    void write(Frame frame) override {
        if (muxer_.started() && is_picture(muxer_.format()))
            throw std::runtime_error(muxer_.action() + ": it holds one picture, and the input has "
                                                       "more; number them, as in out_%05d.png");
        if (!muxer_.started())
            start(*frame);
        video_->write(std::move(frame));
    }

    void finish(Ending ending) override {
        if (!muxer_.started()) {
            if (ending == Ending::whole)
                throw std::runtime_error(muxer_.action() + ": the input has no frames");
            return;
        }
        video_->flush();
        if (others_)
            others_->flush();
        muxer_.finish();
        if (others_)
            warn_of_lost_metadata(
                input_, file_ && !is_picture(muxer_.format()) ? file_->path() : "", muxer_.name());
        if (file_ && ending == Ending::whole)
            file_->publish();
        else if (file_)
            file_->keep();
    }

private:
    void start(const AVFrame &first) {
        const AVCodec *substitute = plan_.settings.codec.empty()
                                        ? substitute_for(*plan_.codec, first, *plan_.format)
                                        : nullptr;
        const AVCodec &codec = substitute ? *substitute : *plan_.codec;
        const std::string &options = plan_.settings.codec_options;
        video_.emplace(source_, plan_.timing, codec,
                       options.empty() ? default_options(codec) : options, muxer_);
        video_->open(first);
        if (others_)
            others_->add_to_muxer();
        if (others_ && std::ranges::any_of(std::span(first.side_data, first.nb_side_data), is_exif))
            say(BW_LOG_INFO, "EXIF is left out, since it may say where the picture was taken");
        muxer_.start();
    }

    OutputPlan plan_;
    const Reader &source_;
    const AVFormatContext &input_;
    std::optional<blockwarp::Output> file_;
    Muxer muxer_;
    std::optional<VideoTrack> video_; // The first frame may decide the encoder.
    std::optional<OtherStreams> others_;
};

// A picture for each frame, numbered from 0 as dumps number them.
class SequenceWriter final : public VideoWriter {
public:
    SequenceWriter(OutputPlan plan, const blockwarp::Guard &guard, Reader &source)
        : plan_(std::move(plan)), files_(guard, plan_.settings.path), source_(source) {}

    void write(Frame frame) override {
        FileWriter picture(plan_, files_.add(count_), source_, count_ == 0);
        ++count_;
        picture.write(std::move(frame));
        picture.finish(Ending::whole);
    }

    void finish(Ending ending) override {
        if (ending == Ending::interrupted)
            return;
        if (count_ == 0)
            throw std::runtime_error(
                fmt::format("cannot write {}: the input has no frames", plan_.settings.path));
        files_.publish();
    }

private:
    OutputPlan plan_;
    blockwarp::Sequence files_;
    Reader &source_;
    std::int64_t count_ = 0;
};

} // namespace

OutputPlan::OutputPlan(OutputSettings given)
    : settings(std::move(given)),
      format(av_guess_format(nullptr, example_name(settings.path).c_str(), nullptr)) {
    if (settings.path == kPipe && isatty(STDOUT_FILENO))
        throw UsageError("-o -: the standard output is a terminal; pipe it to a player or a file");
    // Playlists are refused since their many files could not be renamed, and audio formats since
    // their only picture is cover art.
    const bool usable = format && format->video_codec != AV_CODEC_ID_NONE &&
                        (is_picture(*format) || (!(format->flags & AVFMT_NOFILE) &&
                                                 format->video_codec != AV_CODEC_ID_PNG));
    if (!usable)
        throw UsageError(fmt::format("-o {}: the extension must name a format of video or "
                                     "pictures, such as .mp4, .mkv, .mov, .y4m, .gif or .png",
                                     settings.path));
    codec = settings.codec.empty()
                ? &usual_encoder(*format, example_name(settings.path), settings.path)
                : &named_encoder(settings.codec);
    numbered = is_picture(*format) && is_numbered(settings.path);
}

void OutputPlan::check(const blockwarp::Guard &guard) const {
    if (settings.path != kPipe)
        guard.check(settings.path, numbered);
}

std::unique_ptr<VideoWriter> open_writer(const OutputPlan &plan, const blockwarp::Guard &guard,
                                         Reader &source) {
    if (plan.numbered)
        return std::make_unique<SequenceWriter>(plan, guard, source);
    std::optional<blockwarp::Output> file;
    if (plan.settings.path != kPipe)
        file.emplace(guard, plan.settings.path);
    return std::make_unique<FileWriter>(plan, std::move(file), source);
}

} // namespace bw::cli
