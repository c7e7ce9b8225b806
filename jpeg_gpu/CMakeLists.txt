find_package(JPEG REQUIRED)

add_library(blockwarp_jpeg STATIC
    canvas.cpp
    device/codebook.cpp
    device/decode.cpp
    device/layout.cpp
    device/passes.cpp
    device/reconstruct.cpp
    device/unstuff.cpp
    device/upload.cpp
    device/view.cpp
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

if(BLOCKWARP_HAVE_CUDA)
    target_sources(blockwarp_jpeg PRIVATE cuda/kernels.cu)
    target_link_libraries(blockwarp_jpeg PUBLIC blockwarp_cuda)
endif()
