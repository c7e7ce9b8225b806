add_library(blockwarp_painterly STATIC
    canvas.cpp
    engine.cpp
    filter.cpp
    plan.cpp
    settings.cpp
    opencl/paint.cpp
    reference/paint.cpp
    simd/paint.cpp)
target_link_libraries(blockwarp_painterly PUBLIC blockwarp_opencl PkgConfig::hwy)
blockwarp_embed_opencl(blockwarp_painterly bw::paint::opencl::kBinSource opencl/bin.cl)
blockwarp_embed_opencl(blockwarp_painterly bw::paint::opencl::kSlideSource opencl/slide.cl)

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp_painterly PRIVATE cuda/paint.cu)
    target_link_libraries(blockwarp_painterly PUBLIC blockwarp_cuda)
endif()
