add_library(blockwarp_cuda STATIC context.cpp device.cpp graphs.cpp launch.cpp probe.cpp
                                  probe_kernel.cu stream.cpp)
target_link_libraries(blockwarp_cuda PUBLIC blockwarp_runtime CUDA::cudart_static)
