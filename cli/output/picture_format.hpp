// Chooses the pixel format and colours that an encoder is given, and converts frames to them.
#pragma once

#include "cli/video/av.hpp"

#include <string>

namespace bw::cli {

// Sets the pixel format and the colour tags of an encoder that already has its size and flags:
// those of `first` wherever the encoder takes them.
void choose_picture_format(AVCodecContext &encoder, const AVFrame &first, bool for_y4m);

// The filters that bring `frame` to the encoder's size, format and colours. It takes from the frame
// its colour tags, with forget_colours().
std::string prepare_conversion(AVFrame &frame, const AVCodecContext &encoder);

// Gives a converted frame the encoder's colour tags.
void tag_colours(AVFrame &frame, const AVCodecContext &encoder);

} // namespace bw::cli
