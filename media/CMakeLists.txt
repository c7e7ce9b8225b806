# Generated scenes whose true motion is known, for the demo, the tests and the benchmarks.
find_package(CLI11 REQUIRED)

add_library(blockwarp_media STATIC
    landscape/balloon.cpp
    landscape/landscape.cpp
    landscape/meadow.cpp
    landscape/sky.cpp
    landscape/terrain.cpp
    noise.cpp
    picture.cpp
    scene.cpp
    test_scenes.cpp
    texture.cpp)
target_include_directories(blockwarp_media PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(blockwarp_media PRIVATE TBB::tbb)
# Fused multiply-adds would round differently from one CPU to the next.
target_compile_options(blockwarp_media PRIVATE -ffp-contract=off)

add_executable(blockwarp-scene main.cpp)
target_link_libraries(blockwarp-scene PRIVATE blockwarp blockwarp_media CLI11::CLI11 fmt::fmt)
