// Clips of test pictures, and what a filter makes of them.
#pragma once

#include "tests/painterly/painting.hpp"

#include <cmath>
#include <numeric>

namespace bw::test {

using Film = std::function<Pattern(int time)>;

struct Reel {
    Shape shape;
    int length;
    Film film;
    bw_field_order order = BW_FIELD_ORDER_PROGRESSIVE;
    bw_alpha alpha = BW_ALPHA_IGNORED;
    bw_rational time_base{1, 25};
};

struct Shown {
    std::vector<Row> planes; // The colours, then alpha if there is any.
    std::vector<double> measures;

    friend bool operator==(const Shown &, const Shown &) = default;
};

inline Shown shown(const bw_image &view) {
    Shown picture;
    const Image image(view);
    for (int index = 0; index < image.component_count(); ++index)
        picture.planes.push_back(samples_of(view, index));
    if (view.alpha != BW_ALPHA_IGNORED)
        picture.planes.push_back(samples_of(view, Image::kAlpha));
    return picture;
}

inline Shown frame_of(const Reel &reel, int time) {
    return shown(FramePicture(reel.shape, reel.film(time), reel.alpha, reel.order).view);
}

inline std::vector<Shown> filtered(const std::string &name, const std::string &options,
                                   const Reel &reel) {
    const blockwarp::Filter filter(name, options);
    std::vector<Shown> results;
    const auto receive = [&] {
        while (const blockwarp::Frame result = filter.receive()) {
            results.push_back(shown(*result->image));
            results.back().measures.assign(result->measures,
                                           result->measures + result->measure_count);
        }
    };
    for (int time = 0; time < reel.length; ++time) {
        const FramePicture picture(reel.shape, reel.film(time), reel.alpha, reel.order);
        filter.send({sizeof(bw_frame), &picture.view, time, 1, reel.time_base});
        receive();
    }
    filter.end_stream();
    receive();
    return results;
}

// In 8-bit steps, with detail of many sizes and no grain. It is defined between pixels too.
inline double scenery(double x, double y, int seed = 0) {
    double sum = 128;
    for (int wave = 1; wave <= 12; ++wave) {
        const double angle = 2.4 * wave + seed;
        const double along = x * std::cos(angle) + y * std::sin(angle);
        sum += 24 / std::sqrt(wave) * std::sin(0.06 * wave * along + wave * (wave + seed));
    }
    return std::clamp(sum, 20.0, 235.0);
}

// Nearly Gaussian, of deviation 1, and unrelated for each set of arguments.
inline double grain(int x, int y, int seed) {
    uint64_t bits = (uint64_t{1} * seed * 4099 + y) * 4099 + x;
    for (int round = 0; round < 3; ++round)
        bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
    int sum = 0;
    for (int byte = 0; byte < 8; ++byte)
        sum += static_cast<int>(bits >> 8 * byte & 255);
    return (sum - 1020) / 209.0;
}

inline int quantised(double steps, int depth = 8) {
    return std::clamp(static_cast<int>(std::lround(std::ldexp(steps, depth - 8))), 0,
                      (1 << depth) - 1);
}

// Scenery that moves by (speed, speed / 2) a frame.
inline Film pan(double speed, double sigma = 0, int depth = 8, int seed = 0) {
    return [=](int time) -> Pattern {
        return [=](int x, int y, int i) {
            return quantised(scenery(x - speed * time, y - speed * time / 2, seed + i) +
                                 sigma * grain(x, y, 4 * time + i),
                             depth);
        };
    };
}

inline Film spliced(const Film &before, int cut, const Film &after) {
    return [=](int time) { return (time < cut ? before : after)(time); };
}

struct Area {
    int left, top, right, bottom;
};

inline Row cropped(const Row &samples, int width, Area area) {
    Row inside;
    for (int y = area.top; y < area.bottom; ++y)
        for (int x = area.left; x < area.right; ++x)
            inside.push_back(samples.at(y * width + x));
    return inside;
}

inline Row field_rows(const Row &samples, int width, int parity) {
    Row rows;
    for (int at = 0; const int sample : samples)
        if (at++ / width % 2 == parity)
            rows.push_back(sample);
    return rows;
}

// The root of the mean squared difference.
inline double distance(const Row &a, const Row &b, double scale_of_b = 1) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i)
        sum += std::pow(a[i] - scale_of_b * b.at(i), 2);
    return std::sqrt(sum / static_cast<double>(a.size()));
}

inline double mean(const Row &samples) {
    return std::accumulate(samples.begin(), samples.end(), 0.0) /
           static_cast<double>(samples.size());
}

} // namespace bw::test
