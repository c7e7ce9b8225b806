# blockwarp-bench. It reads clips as the command does, so it needs FFmpeg's libraries too.
if(NOT TARGET blockwarp_video)
    add_feature_info(blockwarp-bench OFF "the benchmarks, which need FFmpeg's libraries")
    return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(blockwarp-bench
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

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp-bench PRIVATE cuda_kernels.cpp cuda_stream.cpp peers/cuda.cu)
endif()
