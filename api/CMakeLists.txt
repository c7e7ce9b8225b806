# The API as objects, for tests and benchmarks that also reach below it.
add_library(blockwarp_api_objects OBJECT
    buffer.cpp
    core.cpp
    devices.cpp
    dump.cpp
    filter.cpp
    filters.cpp
    hints.cpp
    jpeg.cpp
    jpeg_tune.cpp
    lookahead.cpp
    motion.cpp
    oilpaint.cpp
    opencl_trial.cpp
    output.cpp
    prefilter.cpp
    trials.cpp)
target_compile_definitions(blockwarp_api_objects PRIVATE BW_VERSION_STRING="${PROJECT_VERSION}")
get_property(filters GLOBAL PROPERTY BLOCKWARP_FILTERS)
target_link_libraries(blockwarp_api_objects PUBLIC blockwarp_jpeg_tuner blockwarp_report ${filters})

get_property(names GLOBAL PROPERTY BLOCKWARP_OPENCL_SOURCES)
list(JOIN names " + " sum)
list(TRANSFORM names PREPEND "*const ")
list(JOIN names ", " declarations)
configure_file(opencl_sources.cpp.in opencl_sources.cpp @ONLY)
target_sources(blockwarp_api_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/opencl_sources.cpp)

add_library(blockwarp_internal STATIC)
target_link_libraries(blockwarp_internal PUBLIC blockwarp_api_objects)

add_library(blockwarp SHARED)
add_library(blockwarp::blockwarp ALIAS blockwarp)
target_link_libraries(blockwarp PRIVATE blockwarp_api_objects)
target_include_directories(blockwarp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(blockwarp PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(blockwarp PROPERTIES VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR})

# For programs that link to the build folder. cmake/Install.cmake makes the one to install.
set(pc_libdir ${PROJECT_BINARY_DIR}/lib)
set(pc_includedir ${PROJECT_SOURCE_DIR}/include)
configure_file(blockwarp.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/blockwarp.pc @ONLY)
