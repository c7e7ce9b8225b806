#include "jpeg_gpu/encoder.hpp"

#include "jpeg_gpu/libjpeg_session.hpp"

#include <cmath>
#include <random>

namespace bw::jpeg {
namespace {

// Collects what libjpeg writes.
struct Destination : jpeg_destination_mgr {
    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr info) { grow(info); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr) {};
    }

    static boolean grow(j_compress_ptr info) {
        auto &self = static_cast<Destination &>(*info->dest);
        const std::size_t full = self.bytes.size();
        self.bytes.resize(2 * full + 4096);
        self.next_output_byte = &self.bytes[full];
        self.free_in_buffer = self.bytes.size() - full;
        return TRUE;
    }

    std::vector<uint8_t> bytes;
};

constexpr int kTextureSide = 509; // A prime, so that no block of a picture comes again soon.

// White noise, low-pass filtered until its spectrum falls off like a photograph's.
std::vector<float> make_texture() {
    std::minstd_rand random;
    std::vector<float> texture(kTextureSide * kTextureSide);
    for (float &value : texture)
        value = static_cast<float>(random() % 2001) / 1000 - 1;
    for (const std::size_t step : {1, kTextureSide})
        for (std::size_t at = step; at < texture.size(); ++at)
            texture[at] = 0.55F * texture[at] + 0.62F * texture[at - step];
    return texture;
}

} // namespace

std::vector<uint8_t> encode(Bytes pixels, int width, int height, const Encoding &encoding) {
    const int components = encoding.pixel_bytes();
    libjpeg::Compressor jpeg(components == 1   ? JCS_GRAYSCALE
                             : components == 3 ? JCS_RGB
                                               : JCS_CMYK,
                             components);
    Destination destination;
    std::array<jpeg_scan_info, kMaxComponents> scans{};
    jpeg.run([&] {
        jpeg->dest = &destination;
        jpeg->image_width = width;
        jpeg->image_height = height;
        jpeg_set_colorspace(&*jpeg, libjpeg::kColourSpaces[encoding.colour]);
        jpeg_set_quality(&*jpeg, encoding.quality, TRUE);
        jpeg->restart_interval = encoding.restart_interval;
        jpeg->optimize_coding = encoding.optimised && !encoding.arithmetic;
        jpeg->arith_code = encoding.arithmetic;
        for (int index = 0; index < components; ++index) {
            jpeg->comp_info[index].h_samp_factor = encoding.sampling[index][0];
            jpeg->comp_info[index].v_samp_factor = encoding.sampling[index][1];
            scans[index] = {.comps_in_scan = 1, .component_index = {index}, .Se = kBlockSize - 1};
        }
        if (encoding.progressive) {
            jpeg_simple_progression(&*jpeg);
        } else if (encoding.scan_per_component) {
            jpeg->scan_info = scans.data();
            jpeg->num_scans = components;
        }
        jpeg_start_compress(&*jpeg, TRUE);
        for (std::size_t y = 0; y < jpeg->image_height; ++y) {
            auto *row = const_cast<uint8_t *>(&pixels[y * width * components]);
            jpeg_write_scanlines(&*jpeg, &row, 1);
        }
        jpeg_finish_compress(&*jpeg);
    });
    destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
    return std::move(destination.bytes);
}

std::vector<uint8_t> generate_pixels(int width, int height, int pixel_bytes, double detail,
                                     uint32_t seed) {
    static const std::vector<float> texture = make_texture();
    std::minstd_rand random(seed + 1);
    const auto wave = [&](int length, double period) {
        const double phase = random() % 628 / 100.0;
        std::vector<float> values(length);
        for (int at = 0; at < length; ++at)
            values[at] = static_cast<float>(std::sin(phase + at / period));
        return values;
    };
    const std::vector<float> strength_x = wave(width, 23), strength_y = wave(height, 31);
    const auto amplitude = static_cast<float>(40 * detail);

    std::vector<uint8_t> pixels(std::size_t{1} * width * height * pixel_bytes);
    for (int channel = 0; channel < pixel_bytes; ++channel) {
        const std::vector<float> across = wave(width, 19 + 7 * channel);
        const std::vector<float> down = wave(height, 37 - 5 * channel);
        for (int y = 0; y < height; ++y) {
            const float *shared = &texture[(y + seed) % kTextureSide * kTextureSide];
            const float *own = &texture[(y + 97 * (channel + 1)) % kTextureSide * kTextureSide];
            uint8_t *row = &pixels[std::size_t{1} * y * width * pixel_bytes + channel];
            for (int x = 0, u = 0; x < width; ++x, u = u + 1 < kTextureSide ? u + 1 : 0) {
                const float place = strength_x[x] + strength_y[y];
                const float value = (place > 1 ? 150.0F : 120.0F) + 30 * (across[x] + down[y]) +
                                    amplitude * (1 + place / 2) * (shared[u] + own[u] / 4);
                row[x * pixel_bytes] = static_cast<uint8_t>(clamp_int(int(value), 0, 255));
            }
        }
    }
    return pixels;
}

} // namespace bw::jpeg
