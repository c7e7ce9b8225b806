add_library(blockwarp_fuzz OBJECT comparison.cpp)
target_link_libraries(blockwarp_fuzz PUBLIC blockwarp_jpeg_engine)

foreach(name files options profiles scans)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE blockwarp_fuzz)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# Only the tables, since the engines' kernels take minutes to instrument.
target_sources(fuzz-options PRIVATE ${PROJECT_SOURCE_DIR}/me_core/settings.cpp
                                    ${PROJECT_SOURCE_DIR}/painterly/settings.cpp
                                    ${PROJECT_SOURCE_DIR}/report/dump/format.cpp
                                    ${PROJECT_SOURCE_DIR}/report/settings.cpp)
