add_library(blockwarp_temporal STATIC
    planes.cpp
    repeat.cpp
    taps.cpp
    denoise/filter.cpp
    denoise/plane_denoiser.cpp
    interpolate/filter.cpp
    interpolate/options.cpp
    layers/neighbours.cpp
    prefilter/prefilter.cpp
    stabilize/filter.cpp)
target_link_libraries(blockwarp_temporal PUBLIC blockwarp_me)
blockwarp_add_passes(blockwarp_temporal
    repeat.h split.h
    denoise/apply.h denoise/blend.h denoise/light.h denoise/merge.h
    denoise/model.h denoise/quarter.h denoise/shrink.h denoise/survey.h denoise/tally.h
    interpolate/alias.h interpolate/caption.h interpolate/carry.h interpolate/choose.h
    interpolate/render.h interpolate/restore.h interpolate/span.h
    layers/admit.h layers/align.h
    prefilter/misfit.h prefilter/mix.h
    stabilize/resample.h stabilize/steady.h stabilize/steps.h)
set_property(GLOBAL APPEND PROPERTY BLOCKWARP_FILTERS blockwarp_temporal)
