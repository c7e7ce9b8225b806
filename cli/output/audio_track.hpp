// Carries one audio stream from the input into the output.
#pragma once

#include "cli/output/muxer.hpp"

#include <memory>

namespace bw::cli {

class AudioTrack {
public:
    AudioTrack() = default;
    AudioTrack(const AudioTrack &) = delete;
    AudioTrack &operator=(const AudioTrack &) = delete;
    virtual ~AudioTrack() = default;

    virtual void write(video::Packet packet) = 0;
    virtual void flush() {}
};

// Copies the packets where the container takes them, and otherwise encodes them anew. If neither
// is possible it warns and returns null.
std::unique_ptr<AudioTrack> make_audio_track(const AVStream &source, Muxer &muxer);

} // namespace bw::cli
