// The scenes on offer. Velocities are in pixels a frame, so the flow from a frame to the one
// before it is their opposite. Picture's modifiers add noise, fades and flashes to any of them.
#pragma once

#include "media/scene.hpp"

#include <cstdint>

namespace bw::media {

// The sample scene: balloons cross a mountain valley while the camera glides past. It is paced
// for 30 frames a second, and scales with the picture.
Scene landscape(Size size);

// One texture that slides. With a whole-pixel velocity, frames are exact shifts of one another;
// with none, it is a still.
Scene pan(Size size, Point velocity, uint32_t seed = 1);

// A disc, half as wide as the picture's shorter side and centred at frame 0, over a background.
Scene moving_object(Size size, Point velocity, Point background_velocity = {}, uint32_t seed = 1);

// Three layers that creep, turn and zoom by less than a pixel a frame.
Scene drift(Size size, uint32_t seed = 1);

// A camera that pans, turns and zooms by up to `speed` pixels a frame, as the seed has it. A disc
// that fills a third of the picture, clear of its corners, moves otherwise.
Scene foreground(Size size, double speed, uint32_t seed = 1);

// A background that passes at `speed` and two discs, in view around frame 0, that cross it about
// as fast in other directions; all blurred by a shutter that is open for a quarter of the frame.
Scene fast_motion(Size size, double speed = 120, uint32_t seed = 1);

} // namespace bw::media
