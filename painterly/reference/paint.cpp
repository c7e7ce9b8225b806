// The specification of oil paint: a histogram from nothing for every pixel.
#include "painterly/passes/on_host.hpp"
#include "runtime/host.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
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
    int weight = 0;
};

int greatest_sample(const Canvas &canvas) {
    return (1 << canvas.colours[0].depth) - 1;
}

int weight_of(const Canvas &source, int x, int y) {
    const Component &alpha = source.opacity.alpha;
    if (!alpha.data || load_sample(alpha, x, y) == greatest_sample(source))
        return 256;
    const int value = load_sample(alpha, x, y);
    return value == 0 ? 0 : std::max(value >> (alpha.depth - 8), 1);
}

// Of the pixels that share a sample of colour `i` with pixel (x, y), rounded up.
int mean_alpha(const Canvas &canvas, int i, int x, int y) {
    const Component &alpha = canvas.opacity.alpha;
    const int across = 1 << canvas.colours[i].log2_step_x;
    const int down = 1 << canvas.colours[i].log2_step_y;
    int sum = 0;
    int count = 0;
    for (int v = y - y % down; v / down == y / down && v < alpha.height; ++v)
        for (int u = x - x % across; u / across == x / across && u < alpha.width; ++u, ++count)
            sum += load_sample(alpha, u, v);
    return count > 1 ? (sum + count - 1) / count : sum;
}

// A sample of colour `i`, with its distance from black multiplied by times / over.
int scaled(const Canvas &canvas, int i, int sample, int64_t times, int64_t over) {
    const int black = canvas.opacity.black[i];
    const int64_t distance = over == 0 ? 0 : (std::abs(sample - black) * times + over / 2) / over;
    return static_cast<int>(std::clamp<int64_t>(
        sample < black ? black - distance : black + distance, 0, greatest_sample(canvas)));
}

// Each pixel carries the chroma samples that cover it.
Pixel read_pixel(const Canvas &source, int levels, int x, int y) {
    const int max = greatest_sample(source);
    Pixel pixel{.weight = weight_of(source, x, y)};
    for (int i = 0; i < source.colour_count; ++i) {
        const Component &colour = source.colours[i];
        pixel.colours[i] = load_sample(colour, x >> colour.log2_step_x,
                                       std::min(y >> colour.log2_step_y, colour.height - 1));
        if (source.opacity.is_premultiplied)
            pixel.colours[i] =
                scaled(source, i, pixel.colours[i], max, mean_alpha(source, i, x, y));
    }
    const auto [first, second, third] = pixel.colours;
    pixel.bin = source.is_rgb ? (first + second + third) * levels / (3 * max + 1)
                              : first * levels / (max + 1);
    return pixel;
}

Bin choose(const std::vector<Bin> &bins, int softness, const Pixel &own) {
    const Bin fullest = *std::ranges::max_element(bins, {}, &Bin::count); // The first of equals.
    if (fullest.count == 0)
        return {1, {own.colours[0], own.colours[1], own.colours[2]}};
    if (softness == 0)
        return fullest;
    Bin blend;
    for (const Bin &bin : bins) {
        const auto weight =
            std::max<int64_t>(0, bin.count - (256 - softness) * fullest.count / 256);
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
        if (x % (1 << colour.log2_step_x) != 0 || y % (1 << colour.log2_step_y) != 0 ||
            y >> colour.log2_step_y >= colour.height)
            continue;
        int sample = divide_halves_to_even(bin.sums[i], bin.count);
        if (target.opacity.is_premultiplied)
            sample =
                scaled(target, i, sample, mean_alpha(target, i, x, y), greatest_sample(target));
        store_sample(colour, x >> colour.log2_step_x, y >> colour.log2_step_y, sample);
    }
}

void paint(const ThreadPool &threads, const Canvas &source, const Canvas &target, Brush brush) {
    const int width = source.colours[0].width;
    const int height = source.colours[0].height;
    std::vector<std::vector<Pixel>> rows(height); // A copy, since the target may be the source.
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            rows[y].push_back(read_pixel(source, brush.levels, x, y));

    const int reach = source.is_field ? brush.radius / 2 : brush.radius;
    const auto histogram_around = [&, radius = brush.radius](int x, int y) {
        std::vector<Bin> bins(brush.levels);
        for (int v = std::max(y - reach, 0); v <= std::min(y + reach, height - 1); ++v) {
            for (int u = std::max(x - radius, 0); u <= std::min(x + radius, width - 1); ++u) {
                const Pixel &pixel = rows[v][u];
                Bin &bin = bins[pixel.bin];
                bin.count += pixel.weight;
                for (int i = 0; i < 3; ++i)
                    bin.sums[i] += int64_t{pixel.weight} * pixel.colours[i];
            }
        }
        return bins;
    };
    threads.for_ranges(height, [&](int first, int last) {
        for (int y = first; y < last; ++y) {
            threads.check_interrupt();
            for (int x = 0; x < width; ++x) {
                write_pixel(target, x, y,
                            choose(histogram_around(x, y), brush.softness, rows[y][x]));
                if (source.alpha.data)
                    store_sample(target.alpha, x, y, load_sample(source.alpha, x, y));
            }
        }
    });
}

} // namespace
} // namespace bw::paint::reference

void bw::paint::launch(On<Backend::reference> /*backend*/, Queue &queue, const ReferencePass &pass,
                       const LaunchShape & /*shape*/) {
    reference::paint(threads_of(queue), pass.source, pass.target, pass.brush);
}
