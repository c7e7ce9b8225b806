add_library(blockwarp_runtime STATIC
    awaited.cpp
    batch.cpp
    buffer_pool.cpp
    device_options.cpp
    filter/clock.cpp
    filter/engine.cpp
    filter/frame.cpp
    filter/result.cpp
    host.cpp
    instruction_set.cpp
    lockstep.cpp
    transfer.cpp)
target_link_libraries(blockwarp_runtime PUBLIC blockwarp_base PkgConfig::hwy)
