// PPM exactly as djpeg writes it, and PNG through libpng. Both go to the file row by row, so
// neither holds a second copy of the picture.
#include "cli/output/still.hpp"

#include "cli/video/av.hpp"

#include <fmt/core.h>
#include <png.h>
#include <zlib.h>

#include <cstdio>
#include <system_error>
#include <vector>

namespace bw::cli {
namespace {

using Bytes = std::vector<std::uint8_t>;

bool is_gray(const Still &still) {
    return still.image.format == BW_FORMAT_GRAY;
}

// What the iCCP chunk holds, or nothing. libpng's own call would refuse many a camera's profile.
Bytes profile_chunk(const Still &still) {
    if (!video::profile_fits(still.icc_profile,
                             is_gray(still) ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24))
        return {};
    Bytes chunk{'i', 'c', 'c', '\0', PNG_COMPRESSION_TYPE_BASE};
    const std::size_t head = chunk.size();
    uLongf bytes = compressBound(still.icc_profile.size());
    chunk.resize(head + bytes);
    if (compress(&chunk[head], &bytes, still.icc_profile.data(), still.icc_profile.size()) != Z_OK)
        throw std::bad_alloc();
    chunk.resize(head + bytes);
    return chunk;
}

void encode_png(png_structp png, png_infop info, const Still &still, const Bytes &profile) {
    const bw_image &image = still.image;
    png_set_IHDR(png, info, image.width, image.height, 8,
                 is_gray(still) ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    // Compression takes far longer than decoding even so, and photographs gain little from more.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_write_info(png, info);
    if (!profile.empty())
        png_write_chunk(png, reinterpret_cast<png_const_bytep>("iCCP"), profile.data(),
                        profile.size());
    for (int y = 0; y < image.height; ++y)
        png_write_row(png, static_cast<png_const_bytep>(image.planes[0]) + y * image.strides[0]);
    png_write_end(png, nullptr);
}

// Both say whether all was written. If not, errno has the cause.
bool write_png(const Still &still, std::FILE *file) {
    struct Encoder {
        png_structp png = png_create_write_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp failed, png_const_charp) { png_longjmp(failed, 1); }, nullptr);
        png_infop info = png_create_info_struct(png);
        ~Encoder() { png_destroy_write_struct(&png, &info); }
    };
    const Bytes profile = profile_chunk(still);
    const Encoder encoder;
    if (!encoder.info)
        throw std::bad_alloc();
    if (setjmp(png_jmpbuf(encoder.png))) // NOLINT(cert-err52-cpp): libpng's way to fail.
        return false;
    png_init_io(encoder.png, file);
    encode_png(encoder.png, encoder.info, still, profile);
    return true;
}

bool write_ppm(const Still &still, std::FILE *file) {
    const bw_image &image = still.image;
    const std::string header =
        fmt::format("P{}\n{} {}\n255\n", is_gray(still) ? 5 : 6, image.width, image.height);
    return std::fputs(header.c_str(), file) != EOF &&
           std::fwrite(image.planes[0], image.strides[0] * image.height, 1, file) == 1;
}

} // namespace

std::optional<StillFormat> still_format_of(const std::string &path) {
    if (av_match_ext(path.c_str(), "ppm,pgm,pnm"))
        return StillFormat::ppm;
    if (av_match_ext(path.c_str(), "png"))
        return StillFormat::png;
    return std::nullopt;
}

void write_still(const Still &still, StillFormat format, const std::string &path,
                 const blockwarp::Guard &guard) {
    const bool piped = path == "-";
    std::optional<blockwarp::Output> output;
    const auto close = piped ? std::fflush : std::fclose;
    std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
        piped ? stdout : std::fopen(output.emplace(guard, path).path().c_str(), "w"), close);
    const auto write = format == StillFormat::png ? write_png : write_ppm;
    if (!file || !write(still, file.get()) || close(file.release()) != 0)
        throw std::system_error(errno, std::generic_category(),
                                "cannot write " + (piped ? "the standard output" : path));
    if (output)
        output->publish();
}

} // namespace bw::cli
