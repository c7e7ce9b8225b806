#include "bench/peers/xphoto.hpp"

#include <opencv2/core/utility.hpp>
#include <opencv2/xphoto/oilpainting.hpp>

void bw_bench_xphoto(const uint8_t *source, uint8_t *target, int width, int height, int channels,
                     int radius, int bin_width) {
    const cv::Mat picture =
        cv::_InputArray(source, width * height * channels).getMat().reshape(channels, height);
    cv::Mat result;
    cv::setNumThreads(1);
    cv::xphoto::oilPainting(picture, result, radius, bin_width, cv::COLOR_RGB2GRAY);
    result.copyTo(cv::Mat(height, width, picture.type(), target));
}
