# Sets BLOCKWARP_HAVE_OPENCL. Only the headers are needed: the loader is found at run time.

set(BLOCKWARP_HAVE_OPENCL OFF)
if(BLOCKWARP_OPENCL)
    find_path(OpenCL_INCLUDE_DIR CL/cl.h)
    if(OpenCL_INCLUDE_DIR)
        set(BLOCKWARP_HAVE_OPENCL ON)
    endif()
endif()
add_feature_info(OpenCL BLOCKWARP_HAVE_OPENCL "the back end for any GPU, which needs CL/cl.h")

# blockwarp_embed_opencl(TARGET NAME FILE...) gives the target the text of the files, with all that
# they include, as `const char *const bw::opencl::sources::NAME`.
function(blockwarp_embed_opencl target name)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedSource.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.cl.cpp)
    set(sources "")
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        list(APPEND sources ${file})
    endforeach()
    add_custom_command(OUTPUT ${output} DEPENDS ${script} DEPFILE ${output}.d VERBATIM
                       COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} "-Dsources=${sources}"
                               -Dname=${name} -Doutput=${output} -P ${script})
    target_sources(${target} PRIVATE ${output})
    set_property(GLOBAL APPEND PROPERTY BLOCKWARP_OPENCL_SOURCES ${name})
endfunction()
