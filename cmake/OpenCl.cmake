# Sets BLOCKWARP_HAVE_OPENCL. Only the headers are needed: the loader is found at run time.

set(BLOCKWARP_HAVE_OPENCL OFF)
if(BLOCKWARP_OPENCL)
    find_path(OpenCL_INCLUDE_DIR CL/cl.h)
    if(OpenCL_INCLUDE_DIR)
        set(BLOCKWARP_HAVE_OPENCL ON)
    endif()
endif()
add_feature_info(OpenCL BLOCKWARP_HAVE_OPENCL "the back end for any GPU, which needs CL/cl.h")

# Gives `target` the text of `file`, with all that it includes, as `const char *const symbol`.
function(blockwarp_embed_opencl target symbol file)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedSource.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${file}.cpp)
    file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    add_custom_command(OUTPUT ${output} DEPENDS ${script} DEPFILE ${output}.d VERBATIM
                       COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -Dsource=${source}
                               -Dsymbol=${symbol} -Doutput=${output} -P ${script})
    target_sources(${target} PRIVATE ${output})
endfunction()
