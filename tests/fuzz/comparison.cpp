#include "tests/fuzz/comparison.hpp"

#include "base/error.hpp"
#include "jpeg_gpu/engine.hpp"
#include "jpeg_gpu/libjpeg_session.hpp"
#include "runtime/host.hpp"

#include <climits>
#include <cstdlib>

namespace bw::fuzz {
namespace {

using jpeg::Bytes;

struct Decoded {
    std::vector<uint8_t> rgb; // Empty if the file was refused.
    bool damaged = false;
};

// As djpeg writes it to PPM.
std::vector<uint8_t> rgb_of_cmyk(Bytes cmyk) {
    std::vector<uint8_t> rgb;
    for (std::size_t at = 0; at < cmyk.size(); at += 4)
        for (int ink = 0; ink < 3; ++ink)
            rgb.push_back((2 * cmyk[at + ink] * cmyk[at + 3] + 255) / 510);
    return rgb;
}

// Independent of our parser.
Decoded decode_with_libjpeg(Bytes file, int max_pixels) try {
    jpeg::libjpeg::Decompressor jpeg(file.data(), file.size());
    if (int64_t{jpeg->image_width} * jpeg->image_height > max_pixels)
        return {};
    const bool cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!cmyk)
        jpeg->out_color_space = JCS_RGB;
    const std::size_t stride = jpeg->image_width * (cmyk ? 4 : 3);
    std::vector<uint8_t> pixels(stride * jpeg->image_height);
    jpeg.run([&] {
        jpeg_start_decompress(&*jpeg);
        while (jpeg->output_scanline < jpeg->output_height) {
            JSAMPROW row = &pixels[jpeg->output_scanline * stride];
            jpeg_read_scanlines(&*jpeg, &row, 1);
        }
    });
    const bool ended = jpeg.attempt([&] { jpeg_finish_decompress(&*jpeg); });
    return {cmyk ? rgb_of_cmyk(pixels) : std::move(pixels), !ended || *jpeg.diagnostic()};
} catch (const Error &) {
    return {};
}

class Decoder {
public:
    explicit Decoder(jpeg::Schedule schedule)
        : engine_({.schedule = schedule,
                   .orient = false,
                   .max_pixels = INT_MAX,
                   .max_bytes = 1 << 30,
                   .device = {.backend = Backend::reference, .threads = 1}},
                  Log(), [] { return open_host_device(Backend::reference, 1); }) {}

    // Says whether its own schedule made the pixels.
    bool check(Bytes file, int max_pixels, const Decoded &expected) {
        std::vector<uint8_t> rgb;
        jpeg::Request request{.bytes = file};
        try {
            const jpeg::Frame frame = jpeg::parse(file, max_pixels).frame;
            rgb.resize(3 * frame.width * frame.height);
            request.image = {.size = sizeof(bw_image),
                             .width = frame.width,
                             .height = frame.height,
                             .format = BW_FORMAT_RGB,
                             .planes = {rgb.data()},
                             .strides = {3 * frame.width}};
            engine_.record_streams({&request, 1});
            engine_.decode({&request, 1});
            if (request.failure)
                std::rethrow_exception(request.failure);
        } catch (const Error &error) {
            // The parser counts every scan, even one that libjpeg-turbo never reaches.
            expect(expected.rgb.empty() || error.status() == BW_ERROR_LIMIT, error.what());
            expect(error.status() == BW_ERROR_DATA || error.status() == BW_ERROR_UNSUPPORTED ||
                       error.status() == BW_ERROR_LIMIT,
                   error.what());
            return false;
        }
        expect(!expected.rgb.empty(), "what libjpeg-turbo refuses is refused");
        expect(rgb == expected.rgb, "the pixels are libjpeg-turbo's");
        expect(request.damage.empty() != expected.damaged, "damage is told where it tells of it");
        return request.schedule == engine_.settings().schedule;
    }

private:
    jpeg::Engine engine_;
};

} // namespace

bool compare_with_libjpeg(Bytes file, int max_pixels) {
    using enum jpeg::Schedule;
    static Decoder on_gpu(gpu);
    static std::array split{Decoder(sequential), Decoder(overlapped), Decoder(pipelined),
                            Decoder(combined)};
    const Decoded expected = decode_with_libjpeg(file, max_pixels);
    split[file.size() % split.size()].check(file, max_pixels, expected);
    return on_gpu.check(file, max_pixels, expected);
}

void expect(bool holds, const char *claim) {
    if (holds)
        return;
    std::fprintf(stderr, "failed: %s\n", claim);
    std::abort();
}

} // namespace bw::fuzz
