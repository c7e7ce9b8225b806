# The preset `demo`, which is quick to compile. It optimises only the loops over pixels that this
# machine will run, and parses the standard library's headers once for all other files.

# Sets `result` to a pattern for the sources that stay optimised.
function(blockwarp_hot_sources result)
    file(STRINGS /proc/cpuinfo features REGEX "^flags" LIMIT_COUNT 1)
    set(form baseline)
    if(features MATCHES " avx512bw")
        set(form avx512)
    elseif(features MATCHES " avx2")
        set(form avx2)
    elseif(features MATCHES " sse4_2")
        set(form sse4)
    endif()
    set(${result} "-passes/${form}\\.cpp$|/simd/" PARENT_SCOPE)
endfunction()

function(blockwarp_compile_quickly folder hot)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        target_precompile_headers(${target} REUSE_FROM blockwarp_standard_headers)
        get_target_property(sources ${target} SOURCES)
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/${folder})
            cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
            set(scope SOURCE ${source} TARGET_DIRECTORY ${target})
            # After a precompiled header, GCC rejects some unoptimised intrinsics.
            if(name MATCHES "-passes/(baseline|sse4|avx2|avx512)\\.cpp$" OR name MATCHES "${hot}")
                set_property(${scope} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
            endif()
            if(NOT name MATCHES "${hot}") # -fPIC, as for the header, in the command too.
                set_property(${scope} PROPERTY COMPILE_OPTIONS -O0 -fPIC)
            endif()
        endforeach()
    endforeach()
endfunction()

function(blockwarp_make_demo)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(blockwarp_standard_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_compile_options(blockwarp_standard_headers PRIVATE -O0)
    target_link_libraries(blockwarp_standard_headers PRIVATE fmt::fmt)
    target_precompile_headers(blockwarp_standard_headers PRIVATE
        <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <deque> <filesystem>
        <functional> <map> <memory> <mutex> <numeric> <optional> <span> <string> <vector>
        <fmt/core.h>)

    blockwarp_hot_sources(hot)
    foreach(folder base runtime opencl me_core report jpeg_gpu painterly temporal api cli cli/video)
        blockwarp_compile_quickly(${folder} "${hot}")
    endforeach()
endfunction()

cmake_language(DEFER CALL blockwarp_make_demo) # Once the targets exist.
