// Runs mestimate on two frames. It searches both ways, but the first frame has nothing before it
// and the last is dropped: n frames are 2n - 3 searches, and two are one, of the first in the
// second.
#include "bench/peers/mestimate.hpp"

#include "bench/timing.hpp"
#include "cli/video/filter_graph.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/motion_vector.h>
}

#include <fmt/core.h>

#include <fstream>

namespace bw::bench::mestimate {
namespace {

std::string filter(int range) {
    return fmt::format("mestimate=method=esa:mb_size=16:search_param={}", range);
}

// It takes no gray frames. The sides are even.
std::vector<uint8_t> to_yuv420(const Gray &luma) {
    std::vector<uint8_t> planes = luma.samples;
    planes.resize(planes.size() * 3 / 2, 128);
    return planes;
}

video::Frame to_frame(const Gray &luma, int64_t pts) {
    video::Frame frame = video::make_frame();
    frame->format = AV_PIX_FMT_YUV420P;
    frame->width = luma.width;
    frame->height = luma.height;
    frame->pts = pts;
    video::check(av_frame_get_buffer(frame.get(), 0), "cannot allocate a frame");
    av_image_copy_plane(frame->data[0], frame->linesize[0], luma.samples.data(), luma.width,
                        luma.width, luma.height);
    return frame;
}

} // namespace

std::vector<Motion> search(const Gray &current, const Gray &reference, int range) {
    video::FilterGraph graph({1, 25});
    graph.push(to_frame(current, 0), filter(range));
    graph.push(to_frame(reference, 1), filter(range));
    const video::Frame frame = graph.pull();
    const AVFrameSideData *data =
        frame ? av_frame_get_side_data(frame.get(), AV_FRAME_DATA_MOTION_VECTORS) : nullptr;
    if (!data)
        throw std::runtime_error("mestimate gave no vectors");

    std::vector<Motion> field;
    for (const AVMotionVector &vector :
         std::span(reinterpret_cast<const AVMotionVector *>(data->data),
                   data->size / sizeof(AVMotionVector)))
        if (vector.source > 0)
            field.push_back({vector.dst_x - vector.w / 2, vector.dst_y - vector.h / 2,
                             vector.src_x - vector.dst_x, vector.src_y - vector.dst_y});
    return field;
}

double seconds_per_search(const Ffmpeg &ffmpeg, const Gray &current, const Gray &reference,
                          int range) {
    const std::string path = ffmpeg.scratch("pair.yuv");
    std::ofstream file(path, std::ios::binary);
    for (const Gray *luma : {&current, &reference}) {
        const std::vector<uint8_t> planes = to_yuv420(*luma);
        file.write(reinterpret_cast<const char *>(planes.data()), std::ssize(planes));
    }
    if (!file.flush())
        throw std::runtime_error("cannot write " + path);

    const auto seconds_with = [&](const std::string &filters, int expected_frames) {
        const std::string size = fmt::format("{}x{}", current.width, current.height);
        return seconds_of([&] {
            const int frames = ffmpeg.run(
                {"-f", "rawvideo", "-pixel_format", "yuv420p", "-video_size", size, "-i", path},
                filter_to_null(filters));
            if (frames != expected_frames)
                throw std::runtime_error(fmt::format("ffmpeg -vf {} gave {} of two frames, not {}",
                                                     filters, frames, expected_frames));
        });
    };
    const double without = seconds_with("null", 2);
    return seconds_with(filter(range), 1) - without;
}

} // namespace bw::bench::mestimate
