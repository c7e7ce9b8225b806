// Drives the API's stream.
#include "bench/player.hpp"

#include "bench/timing.hpp"

#include <cstring>

namespace bw::bench {

Player::Player(const blockwarp::MotionEstimator &engine, std::vector<bw_image> frames)
    : engine_(engine), frames_(std::move(frames)) {
    play(2); // The first frame has no reference.
}

void Player::play(int fields) {
    wanted_ += fields;
    while (received_ < wanted_) {
        if (engine_.receive())
            ++received_;
        else
            engine_.send(frames_[back_and_forth(sent_++, frames_.size())]);
    }
}

double Player::frames_per_second(int runs, int fields) {
    return fields / median_seconds(runs, [&](int) { play(fields); });
}

void check_same_blocks(const blockwarp::Field &ours, const blockwarp::Field &expected,
                       const std::string &source_of_expected) {
    if (ours.size() == 0 || ours.size() != expected.size() ||
        std::memcmp(ours.begin(), expected.begin(), ours.size() * sizeof(bw_block)) != 0)
        throw std::runtime_error("the blocks differ from those of " + source_of_expected);
}

} // namespace bw::bench
