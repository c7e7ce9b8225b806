# blockwarp-bench. It reads clips as the command does, so it needs FFmpeg's libraries too.
if(NOT TARGET blockwarp_video)
    add_feature_info(blockwarp-bench OFF "the benchmarks, which need FFmpeg's libraries")
    return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(blockwarp-bench
    accuracy.cpp
    bare_search.cpp
    benchmark.cpp
    benchmarks.cpp
    clip.cpp
    cpu.cpp
    cpu_peers.cpp
    cuda_nvdec.cpp
    ffmpeg.cpp
    isolation.cpp
    main.cpp
    peers/mestimate.cpp
    peers/serial.cpp
    player.cpp
    prediction.cpp
    row.cpp)
target_link_libraries(blockwarp-bench PRIVATE
    blockwarp_internal blockwarp_media blockwarp_video CLI11::CLI11 nlohmann_json::nlohmann_json)

# Debian's package of this one OpenCV module comes without CMake files.
find_path(OpenCV_HEADERS opencv2/video/tracking.hpp PATH_SUFFIXES opencv4)
find_library(OpenCV_CORE opencv_core)
find_library(OpenCV_VIDEO opencv_video)
if(OpenCV_HEADERS AND OpenCV_CORE AND OpenCV_VIDEO)
    add_library(blockwarp-bench-dis MODULE peers/dis.cpp)
    set_target_properties(blockwarp-bench-dis PROPERTIES PREFIX "")
    target_include_directories(blockwarp-bench-dis PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(blockwarp-bench-dis SYSTEM PRIVATE ${OpenCV_HEADERS})
    target_link_libraries(blockwarp-bench-dis PRIVATE ${OpenCV_VIDEO} ${OpenCV_CORE})
    add_dependencies(blockwarp-bench blockwarp-bench-dis)
endif()
add_feature_info("The accuracy benchmark's peer" OpenCV_VIDEO "needs OpenCV's video module")
target_link_libraries(blockwarp-bench PRIVATE ${CMAKE_DL_LIBS})

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp-bench PRIVATE cuda_kernels.cpp cuda_stream.cpp peers/cuda.cu)
endif()
