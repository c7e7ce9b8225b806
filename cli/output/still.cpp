// PPM exactly as djpeg writes it, and PNG through FFmpeg's encoder.
#include "cli/output/still.hpp"

#include "cli/output/partial_file.hpp"
#include "cli/video/av.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

namespace bw::cli {
namespace {

using Bytes = std::span<const std::uint8_t>;

bool is_gray(const Still &still) {
    return still.image.format == BW_FORMAT_GRAY;
}

video::Packet encode_png(const Still &still) {
    using namespace video;
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_PNG);
    if (!codec)
        throw std::runtime_error("this FFmpeg has no PNG encoder");
    const Codec encoder(allocated(avcodec_alloc_context3(codec)));
    const Frame frame = make_frame();
    frame->width = encoder->width = still.image.width;
    frame->height = encoder->height = still.image.height;
    frame->format = encoder->pix_fmt = is_gray(still) ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
    frame->data[0] = static_cast<std::uint8_t *>(still.image.planes[0]);
    frame->linesize[0] = static_cast<int>(still.image.strides[0]);
    if (profile_fits(still.icc_profile, encoder->pix_fmt))
        std::ranges::copy(still.icc_profile,
                          allocated(av_frame_new_side_data(frame.get(), AV_FRAME_DATA_ICC_PROFILE,
                                                           still.icc_profile.size()))
                              ->data);

    // Compression takes far longer than decoding even so, and photographs gain little from more.
    encoder->compression_level = 1;
    encoder->time_base = {1, 1};
    encoder->sample_aspect_ratio = {1, 1};
    Dictionary options;
    options.set("pred", "paeth");
    constexpr std::string_view kAction = "cannot encode PNG";
    check(avcodec_open2(encoder.get(), codec, options.address()), kAction);
    return std::move(encoded(*encoder, frame.get(), kAction).at(0));
}

void write_file(const std::string &path, std::string_view header, Bytes body) {
    const bool piped = path == "-";
    std::optional<PartialFile> partial;
    std::FILE *file =
        piped ? stdout : std::fopen(partial.emplace(path).working_path().c_str(), "w");
    const bool written = file &&
                         std::fwrite(header.data(), 1, header.size(), file) == header.size() &&
                         std::fwrite(body.data(), 1, body.size(), file) == body.size();
    const bool closed = file && (piped ? std::fflush(file) : std::fclose(file)) == 0;
    if (!written || !closed)
        throw std::system_error(errno, std::generic_category(),
                                "cannot write " + (piped ? "the standard output" : path));
    if (partial)
        partial->commit();
}

} // namespace

std::optional<StillFormat> still_format_of(const std::string &path) {
    if (av_match_ext(path.c_str(), "ppm,pgm,pnm"))
        return StillFormat::ppm;
    if (av_match_ext(path.c_str(), "png"))
        return StillFormat::png;
    return std::nullopt;
}

void write_still(const Still &still, StillFormat format, const std::string &path) {
    if (format == StillFormat::png) {
        const video::Packet png = encode_png(still);
        write_file(path, "", Bytes(png->data, png->size));
        return;
    }
    const bw_image &image = still.image;
    write_file(
        path, fmt::format("P{}\n{} {}\n255\n", is_gray(still) ? 5 : 6, image.width, image.height),
        Bytes(static_cast<const std::uint8_t *>(image.planes[0]), image.strides[0] * image.height));
}

} // namespace bw::cli
