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
    flow/pyramid.cpp
    flow/search.cpp
    overlay/display_list.cpp
    overlay/figures.cpp
    overlay/painter.cpp
    overlay/palette.cpp
    reference/exhaustive.cpp
    reference/kernels.cpp
    simd/exhaustive.cpp
    simd/kernels.cpp)
target_link_libraries(blockwarp_me PUBLIC blockwarp_dump blockwarp_runtime PkgConfig::hwy)

# AVX-512, AVX2, SSE4 and NEON, and portable code for the rest. All have vectors of a known size.
target_compile_definitions(blockwarp_me PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp_me PRIVATE cuda/exhaustive.cu cuda/kernels.cu)
    target_link_libraries(blockwarp_me PUBLIC blockwarp_cuda)
endif()
