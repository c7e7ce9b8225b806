add_library(blockwarp_report STATIC
    settings.cpp
    stream.cpp
    dump/dump.cpp
    dump/flo_writer.cpp
    dump/flow.cpp
    dump/format.cpp
    dump/npy_writer.cpp
    dump/record_file.cpp
    dump/row_writer.cpp
    overlay/display_list.cpp
    overlay/figures.cpp
    overlay/palette.cpp
    overlay/renderer.cpp)
target_link_libraries(blockwarp_report PUBLIC blockwarp_me PRIVATE TBB::tbb)
blockwarp_add_passes(blockwarp_report overlay/composite.h overlay/no_residual.h)
