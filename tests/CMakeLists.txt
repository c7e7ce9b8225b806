find_package(GTest)
add_feature_info(Tests GTest_FOUND "the unit tests, which need GoogleTest")
if(NOT GTest_FOUND)
    return()
endif()
include(GoogleTest)

# One program, since each would carry its own copy of the kernels for every GPU.
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp */*_test.cpp)
if(NOT BLOCKWARP_HAVE_CUDA)
    list(FILTER sources EXCLUDE REGEX "/tests/cuda/[^/]*$")
endif()
if(NOT BLOCKWARP_HAVE_OPENCL)
    list(FILTER sources EXCLUDE REGEX "/tests/opencl/(fault|trial)_test.cpp$")
endif()
add_library(blockwarp_test_passes STATIC)
blockwarp_add_passes(blockwarp_test_passes runtime/passes.h)

add_executable(blockwarp-tests-unit ${sources})
target_link_libraries(blockwarp-tests-unit PRIVATE blockwarp_internal blockwarp_media
                                                   blockwarp_test_passes GTest::gmock_main
                                                   ${CMAKE_DL_LIBS})

# A folder's tests are compiled as one file, which takes half the time. So their names must differ.
# The linters need each file alone, and switch this off.
set_target_properties(blockwarp-tests-unit PROPERTIES UNITY_BUILD_MODE GROUP)
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(blockwarp-tests-unit PROPERTIES UNITY_BUILD ON)
endif()
foreach(source IN LISTS sources)
    if(NOT source MATCHES "/(slide|trial)_test.cpp$") # These replace functions that others use.
        string(REGEX MATCH "([^/]*)/[^/]*$" _ ${source})
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
endforeach()

blockwarp_embed_opencl(blockwarp-tests-unit team_test opencl/team_test.cl)
set(fill_the_gpu *GpuMemoryRunsOut*:*GpusMemoryIsTaken*)
gtest_discover_tests(blockwarp-tests-unit DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     TEST_FILTER -${fill_the_gpu})
gtest_discover_tests(blockwarp-tests-unit DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     TEST_FILTER ${fill_the_gpu} PROPERTIES RUN_SERIAL ON)

if(BLOCKWARP_HAVE_OPENCL)
    target_link_options(blockwarp-tests-unit PRIVATE LINKER:--wrap=access) # opencl/trial_test.cpp
    add_executable(blockwarp-write-kernels opencl/write_kernels.cpp)
    target_link_libraries(blockwarp-write-kernels PRIVATE blockwarp_internal)
endif()

if(BLOCKWARP_HAVE_CUDA)
    set(wrapped cudaMalloc cudaHostAlloc cudaFree cudaFreeHost cudaMemcpyAsync cudaMemcpy2DAsync
                cudaStreamCreateWithFlags cudaStreamDestroy cudaEventCreateWithFlags
                cudaEventDestroy cudaLaunchKernel)
    list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
    target_sources(blockwarp-tests-unit PRIVATE cuda/saboteur.cpp)
    target_link_options(blockwarp-tests-unit PRIVATE ${wrapped})
    add_subdirectory(cuda)
endif()

# Those of them that `./dev sanitize` builds for ThreadSanitizer.
list(FILTER sources INCLUDE REGEX "/tests/(harness/[^/]*|api/load_test.cpp)$")
add_executable(blockwarp-load EXCLUDE_FROM_ALL ${sources})
set_target_properties(blockwarp-load PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Lint them once.
target_link_libraries(blockwarp-load PRIVATE blockwarp_internal blockwarp_media GTest::gmock_main)

# Modules that tests preload into a program.
foreach(name failing-device zero-vectors)
    string(REPLACE - _ file ${name})
    add_library(blockwarp-tests-${name} MODULE harness/${file}.c)
    set_target_properties(blockwarp-tests-${name} PROPERTIES PREFIX "")
    target_include_directories(blockwarp-tests-${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(blockwarp-tests-${name} PRIVATE _GNU_SOURCE)
    target_link_libraries(blockwarp-tests-${name} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
