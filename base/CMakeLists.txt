add_library(blockwarp_base STATIC
    cpu_quota.cpp
    image.cpp
    log.cpp
    options.cpp
    output/descriptor.cpp
    output/file.cpp
    output/guard.cpp
    output/pattern.cpp
    output/playlist.cpp
    output/sequence.cpp
    parallel.cpp
    printable.cpp)
target_include_directories(blockwarp_base PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(blockwarp_base PUBLIC BW_HAVE_CUDA=$<BOOL:${BLOCKWARP_HAVE_CUDA}>)
target_link_libraries(blockwarp_base PUBLIC fmt::fmt Threads::Threads
                                     PRIVATE TBB::tbb)
