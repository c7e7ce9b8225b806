// Goes by the file's name, or else by the photo's list of pictures (CIPA DC-007, "MPF").
#include "cli/video/appended_pictures.hpp"

#include <blockwarp/jpeg.h>

extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>
#include <string_view>
#include <utility>

namespace bw::video {
namespace {

using namespace std::string_view_literals;

// Past the end it is 0.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t length, bool big_endian) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < length && at + length <= bytes.size(); ++i)
        number =
            number << 8 | static_cast<std::uint8_t>(bytes[at + (big_endian ? i : length - 1 - i)]);
    return number;
}

// What follows the signature of the MPF segment, laid out as in TIFF. Empty if there is none.
std::string_view mpf_segment(std::string_view jpeg) {
    constexpr int kApp2 = 0xE2;
    bw_jpeg_segment segment{.size = sizeof segment};
    while (bw_jpeg_next_segment({jpeg.data(), jpeg.size()}, &segment) == BW_OK) {
        const std::string_view body(reinterpret_cast<const char *>(segment.data), segment.bytes);
        if (segment.marker == kApp2 && body.starts_with("MPF\0"sv))
            return body.substr(4);
    }
    return {};
}

// Of all listed pictures but the first, which is the photo itself.
std::deque<std::size_t> listed_sizes(std::string_view jpeg) {
    constexpr std::size_t kListTag = 0xb002, kFieldBytes = 12, kEntryBytes = 16;
    const std::string_view mpf = mpf_segment(jpeg);
    const auto number = [&](std::size_t at, std::size_t length) {
        return number_at(mpf, at, length, mpf.starts_with("MM"));
    };
    std::deque<std::size_t> sizes;
    const std::size_t directory = number(4, 4);
    for (std::size_t i = 0; i < number(directory, 2); ++i) {
        const std::size_t field = directory + 2 + i * kFieldBytes;
        if (number(field, 2) != kListTag)
            continue;
        const std::size_t list = number(field + 8, 4);
        const std::size_t end = std::min(list + number(field + 4, 4), mpf.size());
        for (std::size_t entry = list + kEntryBytes; entry < end; entry += kEntryBytes)
            sizes.push_back(number(entry + 4, 4));
        break;
    }
    return sizes;
}

} // namespace

AppendedPictures::AppendedPictures(const AVFormatContext &container)
    : is_bare_jpeg_(av_match_name(container.iformat->name, "jpeg_pipe,mjpeg") != 0),
      is_one_photo_(av_match_ext(container.url, kJpegExtensions) != 0 &&
                    std::string_view(container.url).starts_with("file:")) {}

bool AppendedPictures::includes(const AVPacket &packet) {
    if (!is_bare_jpeg_)
        return false;
    if (is_one_photo_)
        return std::exchange(has_begun_, true);

    // An editor may have removed the pictures and left their list, so the size must fit.
    const std::string_view jpeg(reinterpret_cast<const char *>(packet.data), packet.size);
    if (!listed_sizes_.empty() && listed_sizes_.front() <= jpeg.size() &&
        jpeg.substr(0, listed_sizes_.front()).ends_with("\xff\xd9")) {
        listed_sizes_.pop_front();
        return true;
    }
    listed_sizes_ = listed_sizes(jpeg);
    return false;
}

} // namespace bw::video
