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
    cuda_ffmpeg.cpp
    ffmpeg.cpp
    isolation.cpp
    jpeg_photos.cpp
    main.cpp
    oilpaint_cpu.cpp
    opencl.cpp
    peers/mestimate.cpp
    peers/serial.cpp
    player.cpp
    prediction.cpp
    published_search.cpp)
blockwarp_embed_opencl(blockwarp-bench published_search peers/published.cl)
target_link_libraries(blockwarp-bench PRIVATE
    blockwarp_video blockwarp_internal blockwarp_media CLI11::CLI11 nlohmann_json::nlohmann_json)

# A peer that is loaded at run time, with its headers and then its libraries.
function(add_peer name headers)
    set(peer blockwarp-bench-${name})
    add_library(${peer} MODULE peers/${name}.cpp)
    set_target_properties(${peer} PROPERTIES PREFIX "")
    target_include_directories(${peer} PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(${peer} SYSTEM PRIVATE ${headers})
    target_link_libraries(${peer} PRIVATE ${ARGN})
    add_dependencies(blockwarp-bench ${peer})
endfunction()

# A peer from one module of OpenCV, whose Debian packages come without CMake files.
function(add_opencv_peer name module header)
    find_path(OpenCV_${module}_HEADERS opencv2/${header} PATH_SUFFIXES opencv4)
    find_library(OpenCV_CORE opencv_core)
    find_library(OpenCV_${module} opencv_${module})
    if(OpenCV_${module}_HEADERS AND OpenCV_CORE AND OpenCV_${module})
        add_peer(${name} ${OpenCV_${module}_HEADERS} ${OpenCV_${module}} ${OpenCV_CORE})
    endif()
    add_feature_info("The benchmarks' peer ${name}" OpenCV_${module}
                     "needs OpenCV's ${module} module")
endfunction()
add_opencv_peer(dis video video/tracking.hpp)
add_opencv_peer(xphoto xphoto xphoto/oilpainting.hpp)
target_link_libraries(blockwarp-bench PRIVATE ${CMAKE_DL_LIBS})

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp-bench PRIVATE cuda_kernels.cpp cuda_stream.cpp peers/cuda.cu)
    target_sources(blockwarp-bench PRIVATE cuda_filters.cpp cuda_flow.cpp)
    target_sources(blockwarp-bench PRIVATE jpeg_memory.cpp jpeg_schedules.cpp)
    target_sources(blockwarp-bench PRIVATE oilpaint_cuda.cpp peers/tutorial.cu)
    target_sources(blockwarp-bench PRIVATE jpeg_nvjpeg.cpp)

    find_path(NVJPEG_HEADERS nvjpeg.h HINTS ${CUDAToolkit_INCLUDE_DIRS} $ENV{NVJPEG_ROOT}/include)
    find_library(NVJPEG_LIBRARY NAMES nvjpeg libnvjpeg.so.${CUDAToolkit_VERSION_MAJOR}
                 HINTS ${CUDAToolkit_LIBRARY_DIR} $ENV{NVJPEG_ROOT}/lib)
    if(NVJPEG_HEADERS AND NVJPEG_LIBRARY)
        add_peer(nvjpeg ${NVJPEG_HEADERS} ${NVJPEG_LIBRARY} CUDA::cudart_static)
    endif()
    add_feature_info("The benchmarks' peer nvjpeg" NVJPEG_LIBRARY "needs nvJPEG")
endif()

