// Writes a command's frames to what -o names: a video with the input's other streams, or pictures.
#pragma once

#include "cli/output/frame_clock.hpp"
#include "cli/video/reader.hpp"

#include <blockwarp/blockwarp.hpp>

#include <memory>
#include <optional>
#include <string>

namespace bw::cli {

// What the command line says about the output.
struct OutputSettings {
    std::string path; // Empty for none.
    std::string codec;
    std::string codec_options;
    bool overwrite = false;
    std::optional<double> slow; // The other streams and the chapters last this many times as long.
};

// The format and the encoder that the settings select. Making a plan touches no file, and throws
// UsageError if this FFmpeg lacks either.
struct OutputPlan {
    explicit OutputPlan(OutputSettings given);

    // Throws if the output would replace what it must not.
    void check(const blockwarp::Guard &guard) const;

    OutputSettings settings;
    const AVOutputFormat *format = nullptr;
    const AVCodec *codec = nullptr;
    bool numbered = false; // A file for each frame.
    Timing timing{};       // To be set once the input is open.
};

// Destroying a writer that has not finished removes its unfinished file.
class VideoWriter {
public:
    enum class Ending { whole, interrupted };

    virtual ~VideoWriter() = default;

    virtual void write(video::Frame frame) = 0;
    // An interrupted video is playable, but keeps its working name.
    virtual void finish(Ending ending) = 0;
};

// The writer takes the other streams from `source`, which must outlive it.
std::unique_ptr<VideoWriter> open_writer(const OutputPlan &plan, const blockwarp::Guard &guard,
                                         video::Reader &source);

} // namespace bw::cli
