// Carries tags and chapters from the input into the output.
#pragma once

#include "cli/video/av.hpp"

#include <string>

namespace bw::cli {

// Leaves out the tags that describe the old encoding.
void copy_lasting_tags(const AVDictionary *source, AVDictionary **target);

// EXIF is not carried. It describes the input: its size, its thumbnail, where it was taken.
bool is_exif(const AVFrameSideData *data);

// Their times count from the input's start, as its packets' do.
void copy_chapters(const AVFormatContext &source, AVFormatContext &target, double slow);

// Muxers drop in silence what they cannot hold, so this reads the finished file at `path`. An empty
// path stands for a pipe or a picture, which holds nothing. The warning speaks of `name`.
void warn_of_lost_metadata(const AVFormatContext &source, const std::string &path,
                           const std::string &name);

} // namespace bw::cli
