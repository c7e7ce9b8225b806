// What the temporal filter for encoders makes of one picture of a reel.
#pragma once

#include "tests/temporal/reel.hpp"

namespace bw::test {

constexpr bw_prefilter kUsualPrefilter{
    .size = sizeof(bw_prefilter), .type = BW_PICTURE_P, .spacing = 4, .qp = 32, .strength = 1};

inline Shown prefiltered(const std::string &options, const Reel &reel, int current,
                         bw_prefilter prefilter = kUsualPrefilter) {
    const blockwarp::MotionEstimator engine(options);
    std::vector<blockwarp::Source> sources;
    std::vector<const bw_source *> window(reel.length);
    for (int time = 0; time < reel.length; ++time) {
        const FramePicture picture(reel.shape, reel.film(time), reel.alpha, reel.order);
        window[time] = sources.emplace_back(engine.keep_source(picture.view)).get();
    }
    prefilter.sources = window.data();
    prefilter.source_count = reel.length;
    prefilter.current = current;
    const FramePicture target(reel.shape, flat(0), reel.alpha, reel.order);
    engine.prefilter(prefilter, target.view);
    return shown(target.view);
}

} // namespace bw::test
