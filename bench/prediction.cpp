// How well the default search predicts a frame, against a wide exhaustive search.
#include "bench/benchmark.hpp"
#include "cli/video/reader.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace bw::bench {
namespace {

// Pairs are spread over a clip's start, so that a machine without a GPU is done in minutes.
constexpr int kFramesApart = 8;
constexpr int kFirstPairs = 4; // All of these, or a very short clip would have but one.
constexpr int kMaxPairs = 40;

template <class Sample>
double mean_squared_error(const AVFrame &a, const AVFrame &b) {
    double sum = 0;
    for (ptrdiff_t y = 0; y < a.height; ++y) {
        const auto *row_a = reinterpret_cast<const Sample *>(a.data[0] + y * a.linesize[0]);
        const auto *row_b = reinterpret_cast<const Sample *>(b.data[0] + y * b.linesize[0]);
        for (int x = 0; x < a.width; ++x)
            sum += std::pow(row_a[x] - row_b[x], 2);
    }
    return sum / a.width / a.height;
}

// The PSNR of the mean squared error over all frames, as FFmpeg's psnr filter averages.
class Predictor {
public:
    explicit Predictor(const std::string &options)
        : engine_(options + "goal=coding:show=prediction") {}

    void add(const AVFrame &current, const AVFrame &reference) {
        const video::Frame canvas(video::allocated(av_frame_clone(&current)));
        video::check(av_frame_make_writable(canvas.get()), "cannot copy a frame");
        const bw_image image = video::image_of(current);
        engine_.draw(engine_.estimate(image, video::image_of(reference)), video::image_of(*canvas));
        const double error = image.bit_depth > 8 ? mean_squared_error<uint16_t>(current, *canvas)
                                                 : mean_squared_error<uint8_t>(current, *canvas);
        const double peak = std::exp2(std::max(image.bit_depth, 8) + image.bit_shift) - 1;
        relative_error_ += error / (peak * peak);
        ++pairs_;
    }

    [[nodiscard]] int pairs() const { return pairs_; }
    // At most 100 dB, since JSON has no infinity for a perfect prediction.
    [[nodiscard]] double psnr() const {
        return -10 * std::log10(std::max(relative_error_ / pairs_, 1e-10));
    }

private:
    blockwarp::MotionEstimator engine_;
    double relative_error_ = 0;
    int pairs_ = 0;
};

Row measure(const std::filesystem::path &clip) {
    Predictor ours("");
    Predictor exhaustive("search=full:range=64:");
    // Planar, so that the first plane is luma.
    video::Reader reader(clip.string(),
                         {.pixel_format = "yuv420p|yuv444p|yuv420p10le|yuv420p12le"});
    video::Frame previous = reader.read();
    for (int number = 1; ours.pairs() < kMaxPairs; ++number) {
        video::Frame frame = reader.read();
        if (!frame)
            break;
        if (number <= kFirstPairs || number % kFramesApart == 1) {
            ours.add(*frame, *previous);
            exhaustive.add(*frame, *previous);
        }
        previous = std::move(frame);
    }
    const std::string name = clip.filename();
    if (ours.pairs() == 0)
        throw std::runtime_error(name + ": a clip needs two frames or more");
    return {.name = name,
            .ours = ours.psnr(),
            .peer = exhaustive.psnr(),
            .against = "search=full:range=64",
            .unit = "dB",
            .target = Target{Target::shortfall, 0.2},
            .device = device_name(""),
            .input = fmt::format("{} pairs of {}", ours.pairs(), name)};
}

std::set<std::filesystem::path> find_clips(const Context &context) {
    if (!context.clip.empty())
        return {context.clip};
    const std::filesystem::path folder = find_test_data("video");
    if (folder.empty())
        throw Skip("it needs real clips, from --clip or BLOCKWARP_TEST_DATA");
    std::set<std::filesystem::path> clips;
    for (const auto &entry : std::filesystem::directory_iterator(folder))
        if (entry.path().extension() != ".tsv")
            clips.insert(entry.path());
    return clips;
}

} // namespace

void prediction(const Context &context) {
    for (const std::filesystem::path &clip : find_clips(context))
        context.report(measure(clip));
}

} // namespace bw::bench
