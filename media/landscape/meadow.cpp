// The sample scene's foreground: a bank of grass and flowers, with firs.
#include "media/landscape/cutout.hpp"
#include "media/noise.hpp"

#include <cmath>

namespace bw::media {
namespace {

constexpr double kBottom = 1.08;

double bank_top(double x) {
    return 0.935 + 0.035 * std::cos(2.6 * x + 1.2) + 0.012 * noise({4 * x, 0.5}, 2);
}

// A drooping bough and the needles that hang from it.
void paint_bough(Cutout &cutout, Random &random, Point base, double reach, double needle) {
    const int tufts = 4 + static_cast<int>(5 * std::abs(reach) / needle);
    for (int tuft = 0; tuft < tufts; ++tuft) {
        const double t = random.uniform();
        const Point at = base + Point{reach * t, std::abs(reach) * t * (0.75 - 0.38 * t)};
        const Point tip{random.uniform(-0.5, 0.5) + std::copysign(0.4, reach),
                        random.uniform(0.1, 1)};
        const double light = t * t * (reach < 0 ? 1 : 0.3) * random.uniform(0.2, 1.1);
        const Colour shadow = mix(rgb(0x0e2422), rgb(0x24483a), random.uniform());
        cutout.stroke(at, at + needle * tip, 0.0009, mix(shadow, rgb(0x9ca844), light));
    }
}

void paint_fir(Cutout &cutout, Random &random, double x, double height) {
    const Point root{x, bank_top(x) + 0.02};
    const Point top = root - Point{0, height};
    cutout.stroke(root, root - Point{0, 0.5 * height}, 0.012 * height, rgb(0x2c221e));
    cutout.stroke(root, top, 0.003 * height, rgb(0x1c2a22));
    const int boughs = static_cast<int>(620 * height);
    for (int bough = boughs; bough > 0; --bough) {
        const double down = 0.84 * height * bough / boughs;
        // Boughs point every way around the trunk, so most are seen foreshortened.
        const double reach = (0.004 + 0.27 * down) * std::sin(random.uniform(0, 44)) *
                             (1 + 0.22 * std::sin(230 * down));
        paint_bough(cutout, random, top + Point{0, down}, reach, 0.006 + 0.012 * height);
    }
}

void paint_grass(Cutout &cutout, Random &random) {
    constexpr std::array kPetals{0xfff6e4U, 0xffd23cU, 0xe8503aU, 0xb890e8U};
    const int blades = static_cast<int>(16000 * cutout.half_width);
    for (int blade = 0; blade < blades; ++blade) {
        const double nearness = static_cast<double>(blade) / blades;
        const double x = random.uniform(-cutout.half_width, cutout.half_width);
        const Point root{x, std::lerp(bank_top(x), kBottom, nearness)};
        const double tall = random.uniform(0.008, 0.02) * (1 + 1.5 * nearness);
        const Point tip = root + tall * Point{random.uniform(-0.3, 0.5), -1};
        const double light = 0.5 - 0.55 * nearness + 0.4 * noise({7 * x, 22 * root.y}, 5);
        cutout.stroke(root, tip, 0.0007,
                      mix(rgb(0x1e4226), rgb(0xb4b848), light + random.uniform(-0.3, 0.3)));
        if (random.uniform() < 0.025 + 0.09 * noise({5 * x, 14 * root.y}, 9)) {
            const Colour petal = rgb(kPetals[static_cast<size_t>(random.uniform(0, 4))]);
            cutout.stroke(tip, tip + Point{0.001, 0}, 0.0014 + 0.002 * nearness, petal);
        }
    }
}

} // namespace

Cutout paint_meadow(double half_width, double resolution) {
    struct Fir {
        double x;
        double height;
    };
    constexpr std::array<Fir, 11> kFirs{{{-1.38, 0.3},
                                         {-1.25, 0.38},
                                         {-0.92, 0.25},
                                         {-0.82, 0.36},
                                         {-0.71, 0.19},
                                         {0.58, 0.16},
                                         {0.68, 0.3},
                                         {0.9, 0.33},
                                         {0.8, 0.44},
                                         {1.3, 0.24},
                                         {1.42, 0.36}}};
    Cutout cutout(half_width, 0.46, kBottom, resolution);
    cutout.shade([](Point p, Colour clear) { return p.y > bank_top(p.x) ? rgb(0x264424) : clear; });
    Random random(11);
    for (const Fir &fir : kFirs)
        paint_fir(cutout, random, fir.x, fir.height);
    paint_grass(cutout, random);
    return cutout;
}

} // namespace bw::media
