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
    oilpaint_cpu.cpp
    peers/mestimate.cpp
    peers/serial.cpp
    player.cpp
    prediction.cpp
    row.cpp)
target_link_libraries(blockwarp-bench PRIVATE
    blockwarp_internal blockwarp_media blockwarp_video CLI11::CLI11 nlohmann_json::nlohmann_json)

# A peer from one module of OpenCV, whose Debian packages come without CMake files.
function(add_opencv_peer name module header)
    find_path(OpenCV_${module}_HEADERS opencv2/${header} PATH_SUFFIXES opencv4)
    find_library(OpenCV_CORE opencv_core)
    find_library(OpenCV_${module} opencv_${module})
    if(OpenCV_${module}_HEADERS AND OpenCV_CORE AND OpenCV_${module})
        set(peer blockwarp-bench-${name})
        add_library(${peer} MODULE peers/${name}.cpp)
        set_target_properties(${peer} PROPERTIES PREFIX "")
        target_include_directories(${peer} PRIVATE ${PROJECT_SOURCE_DIR})
        target_include_directories(${peer} SYSTEM PRIVATE ${OpenCV_${module}_HEADERS})
        target_link_libraries(${peer} PRIVATE ${OpenCV_${module}} ${OpenCV_CORE})
        add_dependencies(blockwarp-bench ${peer})
    endif()
    add_feature_info("The benchmarks' peer ${name}" peer "needs OpenCV's ${module} module")
endfunction()
add_opencv_peer(dis video video/tracking.hpp)
add_opencv_peer(xphoto xphoto xphoto/oilpainting.hpp)
target_link_libraries(blockwarp-bench PRIVATE ${CMAKE_DL_LIBS})

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp-bench PRIVATE cuda_kernels.cpp cuda_stream.cpp peers/cuda.cu)
    target_sources(blockwarp-bench PRIVATE oilpaint_cuda.cpp peers/tutorial.cu)
endif()
