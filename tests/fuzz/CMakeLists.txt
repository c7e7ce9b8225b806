add_library(blockwarp_fuzz OBJECT comparison.cpp)
target_link_libraries(blockwarp_fuzz PUBLIC blockwarp_jpeg_engine)

foreach(name files scans)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE blockwarp_fuzz)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
