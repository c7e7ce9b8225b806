#include "jpeg_gpu/model/model.hpp"

#include <cmath>

namespace bw::jpeg {
namespace {

// In bytes per coefficient: about what a flat picture takes. It keeps the logarithm finite.
constexpr double kLeastDensity = 0.01;

double size_of(const Cost &cost, const Load &load) {
    return cost.per_coefficient * load.coefficients + cost.per_pixel_byte * load.pixel_bytes;
}

double linear_seconds(const Cost &cost, const Load &load) {
    return cost.fixed + cost.per_size * size_of(cost, load) +
           cost.per_coded_byte * load.coded_bytes;
}

Point point_of(const Cost &cost, const Load &load) {
    const double size = size_of(cost, load) + 1;
    return {std::log(size),
            cost.per_coded_byte > 0 ? std::log(load.coded_bytes / size + kLeastDensity) : 0};
}

} // namespace

Load Load::of(const Picture &picture) {
    const File &file = picture.file;
    return {.coefficients =
                static_cast<double>(coefficients_per_mcu_row(&file.frame) * file.frame.mcus_y),
            .coded_bytes = static_cast<double>(file.coded_bytes),
            .pixel_bytes = static_cast<double>(picture.canvas.packed_bytes())};
}

double Cost::seconds(const Load &load) const {
    const double exponent =
        correction.degree ? correction(point_of(*this, load)) : correction.coefficients[0];
    return linear_seconds(*this, load) * std::exp(exponent);
}

Observation Cost::observe(const Load &load, double seconds) const {
    return {point_of(*this, load), std::log(seconds / linear_seconds(*this, load))};
}

const Model &built_in_model() {
    constexpr double kUs = 1e-6;
    constexpr double kNs = 1e-9;
    static const std::array<Cost, kStageCount> costs{{
        {1, 0.33, 10 * kUs, 0.8 * kNs, 15 * kNs},      // libjpeg
        {1, 0, 8 * kUs, 0.25 * kNs, 8.5 * kNs},        // huffman
        {1, 0, 15 * kUs, 2 * kNs, 45 * kNs},           // progressive
        {1, 0.5, 3 * kUs, 0.55 * kNs, 0},              // simd
        {1, 0, 11 * kUs, 0, 0},                        // dispatch
        {1, 0, 14 * kUs, 0.047 * kNs, 0},              // device
        {0, 1, 4 * kUs, 0.019 * kNs, 0},               // transfer
        {0, 1, 0.2 * kUs, 0.2 * kNs, 0},               // unstage
        {1, 0, 1, 0, 0},                               // crowding
        {1, 0.33, 220 * kUs, 0.004 * kNs, 0.20 * kNs}, // gpu
        {1, 0, 3 * kUs, 0, 0},                         // gpu_file
        {0, 1, 30 * kUs, 0.05 * kNs, 0},               // download
    }};
    static const Model model{.costs = costs, .chunk_bytes = 1 << 20, .start_seconds = 0.4};
    return model;
}

} // namespace bw::jpeg
