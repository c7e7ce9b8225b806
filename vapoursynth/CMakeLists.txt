# The VapourSynth plugin. Of VapourSynth it needs only the header VapourSynth4.h, from the first of:
#  1. the folder VapourSynth_INCLUDE_DIR, such as the one that `scripts/vapoursynth.sh headers` prints;
#  2. the package `vapoursynth` of the Python that is built for, or of pip's build environment;
#  3. the system.
# Without the header, the build goes on without the plugin.
if(Python_EXECUTABLE OR BLOCKWARP_PYTHON)
    find_program(interpreter NAMES ${Python_EXECUTABLE} ${BLOCKWARP_PYTHON} NO_CACHE)
    execute_process(COMMAND ${interpreter} -c "import vapoursynth; print(vapoursynth.get_include())"
                    OUTPUT_VARIABLE packaged OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_path(VapourSynth_INCLUDE_DIR VapourSynth4.h HINTS ${packaged} PATH_SUFFIXES vapoursynth)
add_feature_info("The VapourSynth plugin" VapourSynth_INCLUDE_DIR "it needs VapourSynth4.h")
if(NOT VapourSynth_INCLUDE_DIR)
    return()
endif()

add_library(blockwarp_vapoursynth MODULE
    arguments.cpp filter.cpp floats.cpp frame.cpp image.cpp node.cpp plugin.cpp scene_detect.cpp
    timeline.cpp)
target_include_directories(blockwarp_vapoursynth PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(blockwarp_vapoursynth SYSTEM PRIVATE ${VapourSynth_INCLUDE_DIR})
target_link_libraries(blockwarp_vapoursynth PRIVATE blockwarp fmt::fmt)
# VapourSynth unloads its plugins with each core, but the library's worker threads live on.
target_link_options(blockwarp_vapoursynth PRIVATE LINKER:-z,nodelete)
set_target_properties(blockwarp_vapoursynth PROPERTIES PREFIX "" OUTPUT_NAME blockwarp-vapoursynth)

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
    # VapourSynth loads all that it finds in this folder of site-packages.
    set_target_properties(blockwarp_vapoursynth PROPERTIES INSTALL_RPATH $ORIGIN/../../blockwarp)
    install(TARGETS blockwarp_vapoursynth LIBRARY DESTINATION vapoursynth/plugins COMPONENT python)
    # pip cannot name a target that may not exist.
    add_dependencies(blockwarp_python blockwarp_vapoursynth)
elseif(BLOCKWARP_INSTALL)
    include(GNUInstallDirs)
    # One search path serves both places, for the reason that cmake/Install.cmake gives.
    set_target_properties(blockwarp_vapoursynth PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                                           INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
    install(TARGETS blockwarp_vapoursynth LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/vapoursynth
            OPTIONAL)
endif()
