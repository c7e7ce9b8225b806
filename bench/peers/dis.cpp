#include "bench/peers/dis.hpp"

#include <opencv2/video/tracking.hpp>

#include <algorithm>

void bw_bench_dis(const uint8_t *current, const uint8_t *reference, int width, int height,
                  float *flow) {
    const auto picture = [=](const uint8_t *samples) {
        return cv::_InputArray(samples, width * height).getMat().reshape(1, height);
    };
    cv::setNumThreads(1);
    // An output of the right size would be taken for a first guess.
    cv::Mat result;
    cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM)
        ->calc(picture(current), picture(reference), result);
    std::copy_n(result.ptr<float>(), 2 * result.total(), flow);
}
