cmake_minimum_required(VERSION 3.22)

file(STRINGS include/blockwarp/core.h version_lines REGEX "^#define BW_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(blockwarp VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Motion estimation, optical flow and video filters on the GPU")

option(BLOCKWARP_CUDA "Build the CUDA back end if the toolkit is there" ON)
option(BLOCKWARP_COMMAND "Build the command if its libraries are there" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKWARP_OPENCL "Build the OpenCL back end if its headers are there" ON)
option(BLOCKWARP_DEVELOP "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKWARP_FUZZ "Build the fuzzers, which need the flags of the preset `fuzz`" OFF)
option(BLOCKWARP_INSTALL "Give the rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKWARP_WERROR "Treat warnings as errors" OFF)
set(BLOCKWARP_CUDA_ARCHITECTURES all CACHE STRING "all, native, ptx, or a list such as 86;90")
set(BLOCKWARP_PYTHON "" CACHE FILEPATH "The interpreter to build the Python package for")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(FeatureSummary)
include(Compilers)
include(Cuda)
include(OpenCl)
include(Passes)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)

# AVX-512, AVX2, SSE4 and NEON, and portable code for the rest. All have vectors of a known size.
target_compile_definitions(PkgConfig::hwy INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

add_subdirectory(base)
add_subdirectory(runtime)
if(BLOCKWARP_HAVE_CUDA)
    add_subdirectory(cuda)
endif()
add_subdirectory(opencl)
add_subdirectory(me_core)
add_subdirectory(report)
add_subdirectory(jpeg_gpu)
add_subdirectory(painterly)
add_subdirectory(temporal)
add_subdirectory(api)
add_subdirectory(python)
add_subdirectory(vapoursynth)
if(BLOCKWARP_COMMAND)
    add_subdirectory(cli)
endif()

if(BLOCKWARP_DEVELOP)
    enable_testing()
    foreach(folder media examples tests bench)
        add_subdirectory(${folder})
    endforeach()
endif()

if(BLOCKWARP_FUZZ)
    add_subdirectory(tests/fuzz)
endif()

if(BLOCKWARP_INSTALL AND NOT SKBUILD)
    include(Install)
endif()

feature_summary(WHAT ENABLED_FEATURES DISABLED_FEATURES)
