// Which vectors of a dense flow belong together.
#pragma once

#include "me_core/holes/holes.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kSurfaceDistance, 24); // Vectors this close lie on one surface.

BW_NAMESPACE_END
