add_library(blockwarp_dump STATIC
    dump.cpp
    flo_writer.cpp
    flow.cpp
    format.cpp
    npy_writer.cpp
    record_file.cpp
    row_writer.cpp)
target_link_libraries(blockwarp_dump PUBLIC blockwarp_base)
