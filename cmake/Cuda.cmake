# Enables CUDA if a toolkit is there, sets BLOCKWARP_HAVE_CUDA, and picks the architectures.

set(BLOCKWARP_HAVE_CUDA OFF)
if(BLOCKWARP_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS $ENV{CUDA_HOME}/bin PATHS /usr/local/cuda/bin)
endif()
if(BLOCKWARP_CUDA AND CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    string(REGEX MATCH "release ([0-9.]+)" _ "${nvcc_version}")
    if(CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12) # The first with C++20.
        set(BLOCKWARP_HAVE_CUDA ON)
    endif()
endif()
if(NOT BLOCKWARP_HAVE_CUDA)
    add_feature_info(CUDA OFF "the GPU back end, which needs the toolkit, version 12 or later")
    return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE nvcc_codes)
string(REGEX MATCHALL "[0-9]+" BLOCKWARP_CUDA_KNOWN "${nvcc_codes}")

set(oldest 75)
if(BLOCKWARP_CUDA_ARCHITECTURES STREQUAL "all")
    set(wanted 75 80 86 87 89 90 100 120) # Turing to Blackwell. 87 is Jetson Orin.
elseif(BLOCKWARP_CUDA_ARCHITECTURES STREQUAL "ptx")
    set(wanted "")
elseif(BLOCKWARP_CUDA_ARCHITECTURES STREQUAL "native")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET)
    set(wanted 90)
    if(capabilities MATCHES "^[0-9]+\\.[0-9]")
        string(REPLACE "." "" capabilities "${capabilities}")
        string(REGEX MATCHALL "[0-9]+" wanted "${capabilities}")
        list(REMOVE_DUPLICATES wanted)
    endif()
else()
    set(wanted ${BLOCKWARP_CUDA_ARCHITECTURES})
endif()

set(architectures "")
foreach(architecture IN LISTS wanted)
    if(NOT architecture IN_LIST BLOCKWARP_CUDA_KNOWN)
        message(WARNING "${CMAKE_CUDA_COMPILER} cannot compile for sm_${architecture}")
    elseif(architecture LESS oldest)
        message(WARNING "sm_${architecture} is older than Turing, which blockwarp needs")
    else()
        list(APPEND architectures ${architecture})
    endif()
endforeach()
list(SORT architectures COMPARE NATURAL)

# Machine code for each. For any other GPU the driver compiles the newest PTX that suits it: that of
# Turing suits all, and that of the last architecture is faster on those that come after it.
set(ptx ${oldest})
if(architectures AND NOT BLOCKWARP_CUDA_ARCHITECTURES STREQUAL "native")
    list(GET architectures -1 newest)
    list(APPEND ptx ${newest})
    list(REMOVE_DUPLICATES ptx)
endif()
list(TRANSFORM architectures APPEND -real OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
list(TRANSFORM ptx APPEND -virtual)
list(APPEND CMAKE_CUDA_ARCHITECTURES ${ptx})

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
unset(architectures) # CMake 3.22 takes it for a variable of its own, and fails.
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # It does not know this flag yet.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xfatbin=-compress-all>")

list(JOIN CMAKE_CUDA_ARCHITECTURES ", " listed)
add_feature_info(CUDA ON "the GPU back end, for every GPU from Turing on (${listed})")
