// How near the default search comes to known motion, beside OpenCV's DIS on the same pictures.
#include "bench/clip.hpp"
#include "bench/peers/dis.hpp"
#include "cli/video/reader.hpp"
#include "media/scenes.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace bw::bench {
namespace {

constexpr media::Size kSize{1280, 720};

struct Pair {
    std::string input;
    Gray current, reference;
    media::Flow truth;
};

// What a row measures, from each visible pixel's end-point error.
struct Measure {
    const char *unit;
    double (*of_pixel)(double error);
};
constexpr Measure kMeanError{"px", [](double error) { return error; }};
constexpr Measure kMovingArea{"% of the area",
                              [](double error) { return error > 0.5 ? 100.0 : 0; }};

// The vectors of blocks are quarter pixels, which alone costs about 0.096 px.
enum class Vectors { dense, blocks };

// With x and y side by side.
std::vector<float> our_flow(const Pair &pair, Vectors kind) {
    const blockwarp::MotionEstimator engine;
    if (kind == Vectors::blocks)
        return engine.estimate(pair.current.image(), pair.reference.image()).flow();
    const size_t pixels = pair.current.samples.size();
    std::vector<float> planes(2 * pixels);
    engine.flow(pair.current.image(), pair.reference.image(), planes.data());
    std::vector<float> flow(2 * pixels);
    for (size_t i = 0; i < flow.size(); ++i)
        flow[i] = planes[i % 2 * pixels + i / 2];
    return flow;
}

double score(const std::vector<float> &flow, const media::Flow &truth, const Measure &measure) {
    double sum = 0;
    for (size_t i = 0; i < truth.vectors.size(); ++i)
        if (truth.visible[i])
            sum += measure.of_pixel(
                length(media::Point{flow[2 * i], flow[2 * i + 1]} - truth.vectors[i]));
    return sum / static_cast<double>(std::ranges::count(truth.visible, 1));
}

Row compare(const std::string &name, const Pair &pair, const Measure &measure,
            std::optional<Target> target, Vectors kind) {
    std::vector<float> flow = our_flow(pair, kind);
    Row row{.name = name,
            .ours = score(flow, pair.truth, measure),
            .unit = measure.unit,
            .better = Better::lower,
            .device = device_name(""),
            .input =
                fmt::format("{} at {}x{}", pair.input, pair.current.width, pair.current.height)};
    if (const auto dis = find_peer<decltype(bw_bench_dis)>("dis")) {
        dis(pair.current.samples.data(), pair.reference.samples.data(), pair.current.width,
            pair.current.height, flow.data());
        row.against = "OpenCV DIS, medium";
        row.peer = score(flow, pair.truth, measure);
    }
    if (row.peer || (target && target->kind == Target::ours))
        row.target = target;
    return row;
}

Gray gray_of(const media::Picture &picture) {
    return {picture.size().width, picture.size().height, picture.gray().samples};
}

// `camera` does to each frame what a camera would.
Pair film(const media::Scene &scene, int next_frame,
          const std::function<void(media::Picture &, uint32_t frame)> &camera) {
    media::Picture first = scene.render(0);
    media::Picture second = scene.render(next_frame);
    camera(first, 0);
    camera(second, 1);
    return {"a generated scene", gray_of(first), gray_of(second), scene.flow(0, next_frame)};
}

Gray read_gray(const std::filesystem::path &path) {
    const video::Frame frame = video::Reader(path.string(), {.pixel_format = "gray"}).read();
    if (!frame)
        throw std::runtime_error(path.string() + " holds no picture");
    Gray gray{frame->width, frame->height, {}};
    for (ptrdiff_t y = 0; y < gray.height; ++y) {
        const uint8_t *row = frame->data[0] + y * frame->linesize[0];
        gray.samples.insert(gray.samples.end(), row, row + gray.width);
    }
    return gray;
}

Pair read_sintel(const std::filesystem::path &folder) {
    Pair pair{"sintel_cave2",
              read_gray(folder / "sintel_cave2_0.png"),
              read_gray(folder / "sintel_cave2_1.png"),
              {}};
    const Gray hidden = read_gray(folder / "sintel_cave2_occ.png");
    pair.truth.size = {hidden.width, hidden.height};

    constexpr int kFloHeaderBytes = 12;
    const std::filesystem::path path = folder / "sintel_cave2.flo";
    std::ifstream file(path, std::ios::binary);
    std::vector<float> flow(2 * hidden.samples.size());
    file.seekg(kFloHeaderBytes);
    file.read(reinterpret_cast<char *>(flow.data()),
              static_cast<std::streamsize>(flow.size() * sizeof(float)));
    if (!file || pair.current.samples.size() != hidden.samples.size())
        throw std::runtime_error(path.string() + " and its pictures differ in size");
    for (size_t i = 0; i < hidden.samples.size(); ++i) {
        pair.truth.vectors.push_back({flow[2 * i], flow[2 * i + 1]});
        pair.truth.visible.push_back(hidden.samples[i] < 128);
    }
    return pair;
}

// A row for the blocks, and one for dense flow.
void report(const Context &context, const std::string &name, const Pair &pair,
            const Measure &measure, std::optional<Target> for_blocks,
            std::optional<Target> for_dense) {
    context.report(compare(name, pair, measure, for_blocks, Vectors::blocks));
    context.report(compare(name + ", dense", pair, measure, for_dense, Vectors::dense));
}

} // namespace

void accuracy_sintel(const Context &context) {
    const std::filesystem::path folder = find_test_data("flow");
    if (folder.empty())
        throw Skip("it needs the Sintel pair, from BLOCKWARP_TEST_DATA");
    const Target target{Target::ours, 1.03};
    report(context, "end-point error", read_sintel(folder), kMeanError, target, target);
}

void accuracy_scenes(const Context &context) {
    const auto clean = [](media::Picture &, uint32_t) {};
    const auto noisy = [](media::Picture &picture, uint32_t frame) { picture.add_noise(3, frame); };
    const auto fading = [](media::Picture &picture, uint32_t frame) {
        picture.gain(1 - 0.1 * frame);
    };
    const auto flashing = [](media::Picture &picture, uint32_t frame) {
        picture.flash(0.5 * frame);
    };
    const Target as_good{Target::ratio, 1};
    const Target still{Target::ours, 2};
    const media::Scene drift = media::drift(kSize);
    const media::Scene sample = media::landscape(kSize);

    report(context, "sub-pixel drift", film(drift, 1, clean), kMeanError, {}, as_good);
    report(context, "sub-pixel drift, noise of 3", film(drift, 1, noisy), kMeanError, {}, as_good);
    for (const int speed : {120, 200})
        report(context, fmt::format("blurred motion of {} px", speed),
               film(media::fast_motion(kSize, speed), 1, clean), kMeanError, as_good, as_good);
    report(context, "sample scene", film(sample, 1, clean), kMeanError, {}, {});
    report(context, "sample scene, flash", film(sample, 1, flashing), kMeanError, {}, {});
    report(context, "moving in a still, noise of 3", film(sample, 0, noisy), kMovingArea, still,
           still);
    report(context, "moving in a fade of 10%", film(sample, 0, fading), kMovingArea, still, still);
}

void accuracy_camera(const Context &context) {
    constexpr uint32_t kScenes = 8;
    const blockwarp::MotionEstimator engine;
    for (const int speed : {1, 5, 20}) {
        double worst = 0;
        for (uint32_t seed = 1; seed <= kScenes; ++seed) {
            const Pair pair =
                film(media::foreground(kSize, speed, seed), 1,
                     [](media::Picture &picture, uint32_t frame) { picture.add_noise(2, frame); });
            const blockwarp::Field field =
                engine.estimate(pair.current.image(), pair.reference.image());
            worst = std::max(worst, media::corner_error(pair.truth, field->camera));
        }
        context.report(
            {.name = fmt::format("worst corner, motion up to {} px", speed),
             .ours = worst,
             .unit = "px",
             .better = Better::lower,
             .target = Target{Target::ours, 0.1},
             .device = device_name(""),
             .input = fmt::format("{} generated scenes with noise of 2, a third of each foreground",
                                  kScenes)});
    }
}

} // namespace bw::bench
