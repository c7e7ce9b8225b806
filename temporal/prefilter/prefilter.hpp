// The temporal filter for the pictures that an encoder predicts others from.
//
// A reference serves best as the mean of the pictures that it will predict, so its noise, which
// predicts nothing, is not worth its bits. Each sample becomes a weighted mean along the motion. A
// neighbour counts the less, the more it differs beside what the quantiser would drop anyway.
#pragma once

#include "runtime/filter/frame.hpp"

#include <mutex>
#include <span>

namespace bw::temporal {

constexpr int kPrefilterRadius = 4;

enum class PictureType { i, p, b };

struct PrefilterTask {
    std::span<const Frame> frames; // In the order of display, and all alike.
    int current;
    PictureType type;
    int spacing; // How far off the next picture is that matters as much.
    int qp;
    double strength;
};

class Prefilter {
public:
    explicit Prefilter(std::shared_ptr<BufferPool> pool);

    // Queues a copy of the picture. Its calls must take turns, but never wait for filter().
    Frame keep(const Image &image);

    // Blocks until the colours of `target` are written. Any thread may call it at any time.
    void filter(const PrefilterTask &task, const Image &target);

private:
    std::shared_ptr<BufferPool> pool_;
    // Most engines never filter, so each queue is made at its first use.
    std::shared_ptr<Queue> uploads_, queue_;
    std::mutex mutex_; // For `queue_`, and for the frames' caches.
    int64_t kept_ = 0;
};

} // namespace bw::temporal
