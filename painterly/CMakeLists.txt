add_library(blockwarp_painterly STATIC
    canvas.cpp
    engine.cpp
    filter.cpp
    plan.cpp
    settings.cpp
    strips.cpp
    reference/paint.cpp
    simd/paint.cpp)
blockwarp_add_passes(blockwarp_painterly passes/bin.h passes/slide.h)
set_property(GLOBAL APPEND PROPERTY BLOCKWARP_FILTERS blockwarp_painterly)
