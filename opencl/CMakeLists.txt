if(BLOCKWARP_HAVE_OPENCL)
    add_library(blockwarp_opencl STATIC binary_cache.cpp device.cpp loader.cpp
                                        memory.cpp platforms.cpp programs.cpp queue.cpp)
    target_include_directories(blockwarp_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
else()
    add_library(blockwarp_opencl STATIC absent.cpp binary_cache.cpp)
endif()
target_link_libraries(blockwarp_opencl PUBLIC blockwarp_runtime ${CMAKE_DL_LIBS})
