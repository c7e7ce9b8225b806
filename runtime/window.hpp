// The window of frames that a result depends on, as it slides along a stream.
#pragma once

#include <span>
#include <vector>

namespace bw {

// How many frames a window has on each side of its current one.
struct Reach {
    int earlier = 0, later = 0;
};

// A current frame and its neighbours. There are fewer than the reach at the ends of a stream, and
// where `Frame::is_like()` fails: a change of size ends the window, even if the old size returns.
template <class Frame>
class Window {
public:
    Window(std::span<const Frame> frames, int current, Reach reach) : current_(&frames[current]) {
        const auto belongs = [&](int distance) {
            const int index = current + distance;
            return index >= 0 && index < std::ssize(frames) && frames[index].is_like(*current_);
        };
        while (first_ > -reach.earlier && belongs(first_ - 1))
            --first_;
        while (last_ < reach.later && belongs(last_ + 1))
            ++last_;
    }

    // Distances from the current frame: first() is 0 or less, and last() 0 or more.
    [[nodiscard]] int first() const { return first_; }
    [[nodiscard]] int last() const { return last_; }
    const Frame &operator[](int distance) const { return current_[distance]; }

private:
    const Frame *current_;
    int first_ = 0, last_ = 0;
};

// Holds a stream's frames for as long as a window needs them.
template <class Frame>
class SlidingWindow {
public:
    explicit SlidingWindow(Reach reach) : reach_(reach) {}

    void push(Frame frame) { frames_.push_back(std::move(frame)); }

    // Whether every frame has been the current one.
    [[nodiscard]] bool is_done() const { return waiting().empty(); }
    // Whether the current frame has all the neighbours that it will get.
    [[nodiscard]] bool is_ready(bool stream_has_ended) const {
        return std::ssize(waiting()) > (stream_has_ended ? 0 : reach_.later);
    }

    // Valid until the next change.
    [[nodiscard]] Window<Frame> window() const { return {frames_, current_, reach_}; }
    // The frames before the current one; and the current one with those after it.
    [[nodiscard]] std::span<Frame> passed() { return std::span(frames_).first(current_); }
    [[nodiscard]] std::span<const Frame> waiting() const {
        return std::span(frames_).subspan(current_);
    }

    void advance() {
        if (current_ < reach_.earlier)
            ++current_;
        else
            frames_.erase(frames_.begin());
    }

    void clear() {
        frames_.clear();
        current_ = 0;
    }

private:
    Reach reach_;
    std::vector<Frame> frames_;
    int current_ = 0;
};

} // namespace bw
