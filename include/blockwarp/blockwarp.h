/* blockwarp's C API. Include this header; blockwarp.hpp wraps it for C++. */
#ifndef BLOCKWARP_BLOCKWARP_H
#define BLOCKWARP_BLOCKWARP_H

#include <blockwarp/core.h>
#include <blockwarp/dump.h>
#include <blockwarp/filter.h>
#include <blockwarp/hints.h>
#include <blockwarp/image.h>
#include <blockwarp/jpeg.h>
#include <blockwarp/lookahead.h>
#include <blockwarp/motion.h>
#include <blockwarp/oilpaint.h>
#include <blockwarp/output.h>
#include <blockwarp/prefilter.h>
#include <blockwarp/resources.h>

#endif
