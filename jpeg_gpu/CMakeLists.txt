find_package(JPEG REQUIRED)

add_library(blockwarp_jpeg STATIC
    canvas.cpp
    encoder.cpp
    exif.cpp
    huffman.cpp
    libjpeg.cpp
    libjpeg_session.cpp
    markers.cpp
    memory.cpp
    parse.cpp
    reconstructor.cpp
    row_writer.cpp
    simd/idct.cpp
    simd/pixels.cpp)
target_link_libraries(blockwarp_jpeg PUBLIC blockwarp_runtime JPEG::JPEG PkgConfig::hwy)
