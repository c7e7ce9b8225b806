add_library(blockwarp_painterly STATIC
    engine.cpp
    plan.cpp
    settings.cpp
    reference/paint.cpp
    simd/paint.cpp)
target_link_libraries(blockwarp_painterly PUBLIC blockwarp_runtime PkgConfig::hwy)

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp_painterly PRIVATE cuda/paint.cu)
    target_link_libraries(blockwarp_painterly PUBLIC blockwarp_cuda)
endif()
