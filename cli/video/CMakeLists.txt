add_library(blockwarp_video STATIC
    appended_pictures.cpp
    av.cpp
    demuxer.cpp
    filter_graph.cpp
    input_name.cpp
    main_video.cpp
    orientation.cpp
    reader.cpp
    tiles.cpp)
target_include_directories(blockwarp_video PUBLIC ${PROJECT_SOURCE_DIR}
                                                  ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(blockwarp_video PUBLIC PkgConfig::libav fmt::fmt)
# A program links one form of the library after this, for the patterns.
# The FFmpeg that ./dev builds needs the library, which must then be whole when a program is linked.
add_dependencies(blockwarp_video blockwarp)
