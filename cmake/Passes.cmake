# Compiles passes for every back end. runtime/pass.h says what a pass is.

# Writes `file` in the build folder, and makes it a source of `target`.
function(blockwarp_add_form target file text)
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${target}-passes/${file})
    file(CONFIGURE OUTPUT ${path} CONTENT "@text@" @ONLY)
    target_sources(${target} PRIVATE ${path})
endfunction()

# blockwarp_add_passes(TARGET [CXX] FILE...), once for a target. A pass may include the files of its
# own target's passes, but not another target's. CXX is for passes that are not in the portable
# subset, and so have only CUDA's form and the reference's.
function(blockwarp_add_passes target)
    cmake_parse_arguments(PARSE_ARGV 1 passes CXX "" "")
    set(files ${passes_UNPARSED_ARGUMENTS})
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    list(TRANSFORM files REPLACE ".+" "#include \"${folder}/\\0\"\n" OUTPUT_VARIABLE includes)
    list(JOIN includes "" includes)

    target_link_libraries(${target} PUBLIC blockwarp_runtime)
    blockwarp_add_form(${target} host.cpp "#include \"runtime/forms/host.hpp\"\n\n${includes}")
    if(BLOCKWARP_HAVE_CUDA)
        blockwarp_add_form(${target} cuda.cu "#include \"cuda/forms.cuh\"\n\n${includes}")
        target_link_libraries(${target} PUBLIC blockwarp_cuda)
    endif()
    if(passes_CXX)
        return()
    endif()

    set(instruction_sets baseline:HWY_STATIC_TARGET)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        list(APPEND instruction_sets sse4:HWY_SSE4 avx2:HWY_AVX2 avx512:HWY_AVX3)
    endif()
    foreach(pair IN LISTS instruction_sets)
        string(REGEX MATCH "(.*):(.*)" _ ${pair})
        blockwarp_add_form(${target} ${CMAKE_MATCH_1}.cpp
"#define BW_INSTRUCTION_SET ${CMAKE_MATCH_1}
#define BW_HIGHWAY_TARGET ${CMAKE_MATCH_2}
#include \"runtime/forms/simd.hpp\"

HWY_BEFORE_NAMESPACE();
${includes}HWY_AFTER_NAMESPACE();
")
    endforeach()

    string(MAKE_C_IDENTIFIER ${target} name)
    blockwarp_embed_opencl(${target} ${name} ${files} ${PROJECT_SOURCE_DIR}/opencl/pass_kernel.cl)
    blockwarp_add_form(${target} opencl.cpp
"namespace bw::opencl::sources {
extern const char *const ${name};
}
#define BW_OPENCL_SOURCE bw::opencl::sources::${name}
#include \"opencl/forms.hpp\"

${includes}")
    target_link_libraries(${target} PUBLIC blockwarp_opencl)
endfunction()
