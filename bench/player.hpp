// Frames on their way through the public API's stream.
#pragma once

#include <blockwarp/blockwarp.hpp>

#include <string>
#include <vector>

namespace bw::bench {

// The options whose results every release keeps.
inline const std::string kFullSearch = "search=full:range=32:subpel=1:goal=coding";

// Sends `frames` back and forth without end, and drops the fields as they come.
class Player {
public:
    // Warms up.
    Player(const blockwarp::MotionEstimator &engine, std::vector<bw_image> frames);

    // Returns once that many more fields have arrived.
    void play(int fields);

    // The median of `runs` of that many fields, with the pipeline kept full between them.
    double frames_per_second(int runs, int fields);

private:
    const blockwarp::MotionEstimator &engine_;
    std::vector<bw_image> frames_;
    int sent_ = 0;
    int received_ = 0;
    int wanted_ = 0;
};

// Throws unless both hold the same blocks.
void check_same_blocks(const blockwarp::Field &ours, const blockwarp::Field &expected,
                       const std::string &source_of_expected);

} // namespace bw::bench
