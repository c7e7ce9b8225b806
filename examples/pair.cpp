// Finds the motion between two crops of one picture with the C++ wrapper.
#include <blockwarp/blockwarp.hpp>

#include <algorithm>
#include <iostream>
#include <random>

int main() try {
    constexpr int kSide = 256;
    constexpr int kCrop = 192;
    std::vector<uint8_t> pixels(size_t{kSide} * kSide);
    std::mt19937 random(std::random_device{}());
    std::ranges::generate(pixels, [&] { return random() % 256; });
    const auto crop = [&](int x, int y) {
        return blockwarp::gray_image(&pixels[y * kSide + x], kCrop, kCrop, kSide);
    };

    const blockwarp::MotionEstimator estimator("search=full:range=8:goal=coding");
    std::cout << "running on " << estimator.device_info().name << "\n";
    for (const bw_block &block : estimator.estimate(crop(25, 18), crop(20, 20)))
        if (block.width == BW_CTU_SIZE && block.height == BW_CTU_SIZE)
            std::cout << "64x64 at (" << block.x << ", " << block.y << "): (" << block.mv.x / 4.0
                      << ", " << block.mv.y / 4.0 << "), distortion " << block.distortion << "\n";
    return 0;
} catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
}
