# The check of the tree kernels on architectures that we cannot run: see tree_budget.cu.

set(host_compiler $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>)
set(cubins "")
foreach(architecture 90 75 80 86 89 100 120) # The others are measured against the first.
    if(NOT architecture IN_LIST BLOCKWARP_CUDA_KNOWN)
        continue()
    endif()
    set(cubin ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.cubin)
    add_custom_command(OUTPUT ${cubin} ${cubin}.log
        COMMAND ${CMAKE_CUDA_COMPILER} ${host_compiler} -std=c++20 --expt-relaxed-constexpr
                -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -arch=sm_${architecture}
                -cubin --resource-usage -MD -MF ${cubin}.d -o ${cubin}
                ${CMAKE_CURRENT_SOURCE_DIR}/tree_kernels.cu > ${cubin}.log 2>&1
                || ! cat ${cubin}.log
        DEPENDS tree_kernels.cu
        DEPFILE ${cubin}.d
        COMMENT "Compiling the tree kernels for sm_${architecture}"
        COMMAND_EXPAND_LISTS)
    list(APPEND cubins ${cubin})
endforeach()

add_executable(blockwarp-tree-budget tree_budget.cu ${cubins})
set_target_properties(blockwarp-tree-budget PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_link_libraries(blockwarp-tree-budget PRIVATE blockwarp_base)
add_test(NAME TreeKernels.SuitEveryArchitecture COMMAND blockwarp-tree-budget ${cubins})
