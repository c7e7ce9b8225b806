// The overlays' colours, and their values in a picture's own components.
#pragma once

#include "base/image.hpp"
#include "report/overlay/composite.h"

namespace bw::report {

// Gamma-encoded, 0 to 1.
struct Rgb {
    float red, green, blue;
};

constexpr Rgb kWhite{1, 1, 1};
constexpr Rgb kBlack{0, 0, 0};
constexpr float kFillOpacity = 0.75F;

// `opacity` is 0 to 1.
Ink make_ink(Rgb colour, float opacity);

// The colour wheel: red to the right, then clockwise through yellow, green, cyan, blue and magenta.
// Its scale of speeds follows the picture's longer side.
Wheel make_wheel(int long_side);

// From dark blue at 0 through red to pale yellow at 1. It grows steadily brighter, so it also reads
// in a gray picture.
Rgb heat_colour(float heat);

// From white at 0 through yellow to red at 1.
Rgb speed_colour(float speed);

ColourWeights colour_weights(const Image &image, int component);

// The nominal range of a component's values.
struct ValueRange {
    int lowest, highest;
};
ValueRange value_range(const Image &image, int component);

} // namespace bw::report
