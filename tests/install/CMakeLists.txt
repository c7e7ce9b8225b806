# Another project that uses blockwarp: installed, or fetched from BLOCKWARP_URL.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C CXX)

if(BLOCKWARP_URL)
    include(FetchContent)
    FetchContent_Declare(blockwarp GIT_REPOSITORY ${BLOCKWARP_URL} GIT_TAG main)
    FetchContent_MakeAvailable(blockwarp)
else()
    find_package(blockwarp 0.1 REQUIRED)
endif()

add_executable(pair pair.cpp)
target_compile_features(pair PRIVATE cxx_std_20)
target_link_libraries(pair PRIVATE blockwarp::blockwarp)
