// The specification of oil paint: a histogram from nothing for every pixel.
#include "painterly/backends.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace bw::paint::reference {
namespace {

struct Bin {
    int64_t count = 0;
    std::array<int64_t, 3> sums{};
};

struct Pixel {
    std::array<int, 3> colours{};
    int bin = 0;
};

// Each pixel carries the chroma samples that cover it.
Pixel read_pixel(const Canvas &source, int levels, int x, int y) {
    Pixel pixel;
    for (int i = 0; i < source.colour_count; ++i) {
        const Component &colour = source.colours[i];
        pixel.colours[i] = load_sample(colour, x >> colour.log2_step_x, y >> colour.log2_step_y);
    }
    const auto [first, second, third] = pixel.colours;
    const int max = (1 << source.colours[0].depth) - 1;
    pixel.bin = source.is_rgb ? (first + second + third) * levels / (3 * max + 1)
                              : first * levels / (max + 1);
    return pixel;
}

Bin choose(const std::vector<Bin> &bins, int softness) {
    const Bin fullest = *std::ranges::max_element(bins, {}, &Bin::count); // The first of equals.
    if (softness == 0)
        return fullest;
    Bin blend;
    for (const Bin &bin : bins) {
        const auto weight =
            std::max<int64_t>(0, 256 * bin.count - (256 - softness) * fullest.count);
        blend.count += weight * bin.count;
        for (int i = 0; i < 3; ++i)
            blend.sums[i] += weight * bin.sums[i];
    }
    return blend;
}

int divide_halves_to_even(int64_t sum, int64_t count) {
    const int64_t quotient = sum / count;
    const int64_t twice_remainder = 2 * (sum % count);
    const bool up = twice_remainder > count || (twice_remainder == count && quotient % 2 == 1);
    return static_cast<int>(quotient + up);
}

// A chroma sample is that of the top left pixel that it covers.
void write_pixel(const Canvas &target, int x, int y, const Bin &bin) {
    for (int i = 0; i < target.colour_count; ++i) {
        const Component &colour = target.colours[i];
        if (x % (1 << colour.log2_step_x) == 0 && y % (1 << colour.log2_step_y) == 0)
            store_sample(colour, x >> colour.log2_step_x, y >> colour.log2_step_y,
                         divide_halves_to_even(bin.sums[i], bin.count));
    }
}

} // namespace

void paint(const Canvas &source, const Canvas &target, Brush brush) {
    const int width = source.colours[0].width;
    const int height = source.colours[0].height;
    std::vector<std::vector<Pixel>> rows(height); // A copy, since the target may be the source.
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            rows[y].push_back(read_pixel(source, brush.levels, x, y));

    const auto histogram_around = [&, radius = brush.radius](int x, int y) {
        std::vector<Bin> bins(brush.levels);
        for (int v = std::max(y - radius, 0); v <= std::min(y + radius, height - 1); ++v) {
            for (int u = std::max(x - radius, 0); u <= std::min(x + radius, width - 1); ++u) {
                Bin &bin = bins[rows[v][u].bin];
                ++bin.count;
                for (int i = 0; i < 3; ++i)
                    bin.sums[i] += rows[v][u].colours[i];
            }
        }
        return bins;
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            write_pixel(target, x, y, choose(histogram_around(x, y), brush.softness));
            if (source.alpha.data)
                store_sample(target.alpha, x, y, load_sample(source.alpha, x, y));
        }
    }
}

} // namespace bw::paint::reference
