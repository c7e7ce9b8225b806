add_subdirectory(dump)

add_library(blockwarp_me STATIC
    backends.cpp
    engine.cpp
    field.cpp
    picture.cpp
    plan.cpp
    settings.cpp
    stream.cpp
    coding/search.cpp
    cut/cut.cpp
    flow/pyramid.cpp
    flow/search.cpp
    hints/fitted_policy.cpp
    hints/hints.cpp
    opencl/kernels.cpp
    overlay/display_list.cpp
    overlay/figures.cpp
    overlay/painter.cpp
    overlay/palette.cpp
    reference/exhaustive.cpp
    reference/kernels.cpp
    simd/exhaustive.cpp
    simd/kernels.cpp)
target_link_libraries(blockwarp_me PUBLIC blockwarp_dump blockwarp_opencl PkgConfig::hwy)
blockwarp_embed_opencl(blockwarp_me bw::me::opencl::kPassesSource opencl/passes.cl)
blockwarp_embed_opencl(blockwarp_me bw::me::opencl::kExhaustiveSource opencl/exhaustive.cl)

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp_me PRIVATE cuda/exhaustive.cu cuda/kernels.cu)
    target_link_libraries(blockwarp_me PUBLIC blockwarp_cuda)
endif()
