// The colour wheel, which shows a velocity: its direction as a hue that fades to white at rest.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::report)

BW_CONSTANT(kInkBits, 8); // Red, green and blue run from 0 to 1 << kInkBits.

typedef struct Ink {
    uint16_t red, green, blue, opacity;
} Ink;

BW_CONSTANT(kSpeedUnit, 64); // Velocities count 64ths of a pixel a frame.
BW_CONSTANT(kHues, 8);

typedef struct Wheel {
    Ink hues[kHues]; // To the right, and then every 45 degrees clockwise.
    int half_speed;  // It gives a colour halfway to white.
} Wheel;

// The angle of (x, y), clockwise from the right, in 256ths of 45 degrees.
BW_FUNCTION int wheel_angle(int x, int y) {
    const int larger = max_int(max_int(abs_int(x), abs_int(y)), 1);
    const int tangent = 256 * min_int(abs_int(x), abs_int(y)) / larger;
    // A parabola is within a quarter of a degree of the arc tangent.
    int angle = tangent + (89 * tangent * (256 - tangent) >> 16);
    angle = abs_int(y) > abs_int(x) ? 2 * 256 - angle : angle;
    angle = x < 0 ? 4 * 256 - angle : angle;
    return y < 0 ? 8 * 256 - angle : angle;
}

// `along` and `strength` count 256ths.
BW_FUNCTION uint16_t wheel_channel(int from, int to, int along, int strength) {
    const int white = 1 << kInkBits;
    return (uint16_t)(white +
                      ((((from - white) * 256 + (to - from) * along) * strength + 0x8000) >> 16));
}

BW_FUNCTION Ink wheel_ink(const Wheel *wheel, int x, int y) {
    const int speed = (int)floor_sqrt((uint32_t)(x * x) + (uint32_t)(y * y));
    const int strength = 256 * speed / (speed + wheel->half_speed);
    const int angle = wheel_angle(x, y);
    const Ink from = wheel->hues[angle / 256 % kHues];
    const Ink to = wheel->hues[(angle / 256 + 1) % kHues];
    const Ink ink = {wheel_channel(from.red, to.red, angle % 256, strength),
                     wheel_channel(from.green, to.green, angle % 256, strength),
                     wheel_channel(from.blue, to.blue, angle % 256, strength), from.opacity};
    return ink;
}

BW_NAMESPACE_END
