// Which encoder writes the video, and with which options, unless the user says.
#pragma once

#include "cli/video/av.hpp"

#include <string>

namespace bw::cli {

// Both throw UsageError if this FFmpeg lacks the encoder.
const AVCodec &named_encoder(const std::string &name);
// `example` is a name with the output's extension. `path` is for messages.
const AVCodec &usual_encoder(const AVOutputFormat &format, const std::string &example,
                             const std::string &path);

// Another encoder, if `usual` would lose such pictures' size, depth, chroma or fields; else null.
const AVCodec *substitute_for(const AVCodec &usual, const AVFrame &first,
                              const AVOutputFormat &format);

// As name=value:name=value.
std::string default_options(const AVCodec &codec);

} // namespace bw::cli
