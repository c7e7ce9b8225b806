#include "cli/video/image.hpp"

#include <blockwarp/libav.h>

#include <fmt/core.h>

#include <stdexcept>

namespace bw::video {

std::string image_formats() {
    std::string names;
    for (const auto *format = av_pix_fmt_desc_next(nullptr); format;
         format = av_pix_fmt_desc_next(format)) {
        if (bw_av_format(av_pix_fmt_desc_get_id(format)) >= 0)
            names += fmt::format("{}{}", names.empty() ? "" : "|", format->name);
    }
    return names;
}

bw_image image_of(const AVFrame &frame) {
    bw_image image;
    if (bw_av_image(&frame, &image) < 0)
        throw std::runtime_error(
            fmt::format("the pixel format {} is not supported", descriptor_of(frame).name));
    return image;
}

} // namespace bw::video
