find_package(JPEG REQUIRED)

add_library(blockwarp_jpeg STATIC
    canvas.cpp
    device/codebook.cpp
    device/decode.cpp
    device/layout.cpp
    device/unstuff.cpp
    device/upload.cpp
    device/view.cpp
    huffman.cpp
    libjpeg.cpp
    libjpeg_session.cpp
    markers.cpp
    memory.cpp
    metadata.cpp
    parse.cpp
    reconstructor.cpp
    row_writer.cpp
    simd/idct.cpp
    simd/pixels.cpp)
target_link_libraries(blockwarp_jpeg PUBLIC blockwarp_runtime JPEG::JPEG PkgConfig::hwy)
blockwarp_add_passes(blockwarp_jpeg CXX device/from_codes.hpp device/from_coefficients.hpp
                     device/guess.hpp device/join.hpp device/mark.hpp device/predict.hpp)

find_package(nlohmann_json REQUIRED)
add_library(blockwarp_jpeg_engine STATIC
    accelerator.cpp
    engine.cpp
    settings.cpp
    stream.cpp
    model/model.cpp
    model/planner.cpp
    model/profile.cpp
    schedule/chunk_pipeline.cpp
    schedule/gpu.cpp
    schedule/host.cpp)
target_link_libraries(blockwarp_jpeg_engine PUBLIC blockwarp_jpeg
                                            PRIVATE nlohmann_json::nlohmann_json)

find_package(Eigen3 REQUIRED NO_MODULE)
add_library(blockwarp_jpeg_tuner STATIC
    tuner/encode.cpp
    tuner/fit.cpp
    tuner/generate.cpp
    tuner/test_set.cpp
    tuner/tuner.cpp)
target_link_libraries(blockwarp_jpeg_tuner PUBLIC blockwarp_jpeg_engine PRIVATE Eigen3::Eigen)
