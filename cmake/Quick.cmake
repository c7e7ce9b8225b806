# Makes a preset quick to compile: `demo`, and those of the sanitizers. It optimises only the loops
# over pixels that will run. A target's other files are compiled as one, so that the standard
# library's headers are parsed once. Their private names must therefore differ.

set(BLOCKWARP_ALSO_HOT "^$" CACHE STRING "A pattern for more sources that stay optimised")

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
    set(${result} "-passes/${form}\\.cpp$|/simd/|${BLOCKWARP_ALSO_HOT}" PARENT_SCOPE)
endfunction()

function(blockwarp_compile_quickly folder hot)
    string(TOUPPER ${CMAKE_BUILD_TYPE} type)
    string(REGEX MATCH "-O[0-9]" optimised "${CMAKE_CXX_FLAGS_${type}}")
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS -O0
                     $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        get_target_property(sources ${target} SOURCES)
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/${folder})
            cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
            set(scope SOURCE ${source} TARGET_DIRECTORY ${target})
            if(name MATCHES "${hot}")
                set_property(${scope} APPEND PROPERTY COMPILE_OPTIONS ${optimised})
            endif()
            if(name MATCHES "-passes/|${hot}") # A pass's forms read one file under different macros.
                set_property(${scope} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
            endif()
        endforeach()
    endforeach()
endfunction()

function(blockwarp_make_quick)
    blockwarp_hot_sources(hot)
    set(folders base runtime opencl me_core report jpeg_gpu painterly temporal api)
    if(TARGET blockwarp_command)
        list(APPEND folders cli cli/video)
    endif()
    if(TARGET blockwarp-tests-unit)
        list(APPEND folders tests)
    endif()
    foreach(folder IN LISTS folders)
        blockwarp_compile_quickly(${folder} "${hot}")
    endforeach()
endfunction()

cmake_language(DEFER CALL blockwarp_make_quick) # Once the targets exist.
