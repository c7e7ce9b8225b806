#include "jpeg_gpu/tuner/tuner.hpp"

#include "base/fail.hpp"
#include "jpeg_gpu/libjpeg.hpp"
#include "jpeg_gpu/schedule/chunk_pipeline.hpp"
#include "jpeg_gpu/schedule/gpu.hpp"
#include "jpeg_gpu/schedule/host.hpp"
#include "jpeg_gpu/tuner/fit.hpp"
#include "jpeg_gpu/tuner/test_set.hpp"

#include <chrono>
#include <cmath>
#include <utility>

namespace bw::jpeg {
namespace {

constexpr double kLeastSeconds = 1e-8; // The model takes logarithms.

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }
    void restart() { start_ = Clock::now(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
}

// The median time of work(stopwatch), which may restart the stopwatch to leave out its set-up. The
// first run is cold, but it sways the median only when the work is too long to repeat often.
template <class Work>
double typical_seconds(const Work &work) {
    constexpr double kEnoughSeconds = 0.01;
    constexpr std::size_t kMostRuns = 33;
    std::vector<double> times;
    for (const Stopwatch all;
         times.size() < 2 || (times.size() < kMostRuns && all.seconds() < kEnoughSeconds);) {
        Stopwatch one;
        work(one);
        times.push_back(one.seconds());
    }
    return std::max(median(times), kLeastSeconds);
}

void expect(bool decoded) {
    if (!decoded)
        fail(BW_ERROR_INTERNAL, "a generated picture did not decode");
}

class Tuner {
public:
    Tuner(std::shared_ptr<Device> device, int threads, const Effort &effort)
        : accelerator_(std::move(device), kPoolBytes),
          resources_{ThreadPool(threads)},
          effort_(effort),
          canvas_bytes_(static_cast<std::size_t>(3 * effort.most_pixels) + 1),
          pageable_(canvas_bytes_) {
        resources_.canvases = {pageable_.data()};
        if (!has_device())
            return;
        pinned_ = accelerator_.pool()->acquire(Memory::pinned, canvas_bytes_);
        on_device_ = accelerator_.pool()->acquire(Memory::device, canvas_bytes_);
        resources_.canvases = {pageable_.data(), pinned_.data(), on_device_.data()};
    }

    [[nodiscard]] const Model &model() const { return model_; }

    // Call these four in order. Each stops in time for the next.
    int fit_stages() {
        const int count = for_each_spec(0, effort_.pictures, 0.6, [&](const PictureSpec &spec) {
            TestSet test_set(spec, resources_);
            time_cpu_stages(test_set);
            if (has_device())
                time_device_stages(test_set);
            if (spec.pixels() < kMostProgressivePixels)
                time_progressive(spec);
        });
        if (has_device())
            time_batch();
        fit();
        return count;
    }

    void choose_chunk() {
        if (!has_device())
            return;
        const int side = static_cast<int>(std::sqrt(std::min(effort_.most_pixels, 2e6)));
        TestSet test_set({.width = side, .height = side, .detail = 0.1}, resources_);
        std::vector<std::pair<double, double>> trials;
        for (int bytes = 1 << 17; bytes <= 1 << 22; bytes *= 2) {
            model_.chunk_bytes = bytes;
            const auto trial = [&] { return time_schedule(test_set, Schedule::combined); };
            trials.emplace_back(median({trial(), trial(), trial()}), bytes);
        }
        model_.chunk_bytes = std::ranges::min(trials).second;
    }

    void fit_crowding() {
        if (!has_device())
            return;
        for_each_spec(
            2 * effort_.pictures, effort_.pictures / 4 + 1, 0.8, [&](const PictureSpec &spec) {
                TestSet test_set(spec, resources_);
                const Plan plan =
                    Planner(model_, test_set.next(BW_MEMORY_HOST)).plan(Schedule::combined);
                if (plan.device_rows > 0)
                    record(Stage::crowding, test_set.load(),
                           time_schedule(test_set, Schedule::combined) / plan.seconds);
            });
        fit();
    }

    double median_error() {
        std::vector<double> errors;
        for_each_spec(effort_.pictures, effort_.pictures / 8 + 1, 1, [&](const PictureSpec &spec) {
            TestSet test_set(spec, resources_);
            const Schedule last = has_device() ? Schedule::combined : Schedule::cpu;
            for (auto schedule = Schedule::cpu; schedule <= last;
                 schedule = static_cast<Schedule>(static_cast<int>(schedule) + 1))
                errors.push_back(
                    std::abs(predict_seconds(model_, test_set.next(BW_MEMORY_HOST), schedule) /
                                 time_schedule(test_set, schedule) -
                             1));
        });
        return median(errors);
    }

private:
    static constexpr std::size_t kPoolBytes = 1'000'000'000;
    // Such files are slow to make, and their time per block hardly depends on their size.
    static constexpr double kMostProgressivePixels = 1e6;

    [[nodiscard]] bool has_device() const {
        return accelerator_.device().backend() != Backend::cpu;
    }

    // Skips pictures that would end after `share` of the allowed time, but takes at least one.
    template <class Take>
    int for_each_spec(int first, int count, double share, const Take &take) {
        int taken = 0;
        for (int index = first; index < first + count; ++index) {
            const PictureSpec spec = spec_at(index, effort_.most_pixels);
            const double left = share * effort_.seconds - elapsed_.seconds();
            const bool last_chance = taken == 0 && (index == 0 || index == first + count - 1);
            if (3 * spec.pixels() * seconds_per_pixel_ > left && !last_chance)
                continue;
            const Stopwatch watch;
            take(last_chance ? spec_at(0, effort_.most_pixels) : spec);
            if (spec.pixels() > kMostProgressivePixels / 2)
                seconds_per_pixel_ = watch.seconds() / spec.pixels();
            ++taken;
        }
        return taken;
    }

    void record(Stage stage, const Load &load, double seconds) {
        observations_[static_cast<int>(stage)].push_back(model_.cost(stage).observe(load, seconds));
    }

    template <class Work>
    double observe(Stage stage, const TestSet &test_set, const Work &work) {
        const double seconds = typical_seconds(work);
        record(stage, test_set.load(), seconds);
        return seconds;
    }

    // For a stage that is slower in context than alone: records `work`'s time less `others`.
    template <class Work>
    void observe_beyond(double others, Stage stage, const TestSet &test_set, const Work &work) {
        record(stage, test_set.load(), std::max(typical_seconds(work) - others, others / 20));
    }

    void fit() {
        for (int stage = 0; stage < kStageCount; ++stage)
            if (!observations_[stage].empty())
                model_.costs[stage].correction =
                    fit_polynomial(std::exchange(observations_[stage], {}));
    }

    static void decode_rows(EntropyDecoder &entropy, const Frame &frame) {
        std::vector<int16_t> coefficients(coefficients_per_mcu_row(&frame));
        for (int row = 0; row < frame.mcus_y; ++row)
            expect(entropy.decode(coefficients.data(), 1));
    }

    void time_cpu_stages(TestSet &test_set) {
        observe(Stage::libjpeg, test_set,
                [&](Stopwatch &) { decode_on_cpu(test_set.next(BW_MEMORY_HOST), nullptr); });
        const double huffman = observe(Stage::huffman, test_set, [&](Stopwatch &) {
            const File file = test_set.next(BW_MEMORY_HOST).file;
            decode_rows(*decode_huffman(file), file.frame);
        });
        observe_beyond(huffman, Stage::simd, test_set, [&](Stopwatch &) {
            expect(decode_split(test_set.next(BW_MEMORY_HOST), {.schedule = Schedule::combined},
                                model_, nullptr));
        });
    }

    void time_progressive(PictureSpec spec) {
        spec.encoding.progressive = true;
        TestSet test_set(spec, resources_);
        observe(Stage::progressive, test_set, [&](Stopwatch &) {
            const File file = test_set.next(BW_MEMORY_HOST).file;
            decode_rows(*libjpeg::decode_entropy(file), file.frame);
        });
    }

    void time_device_stages(TestSet &test_set) {
        const Picture pageable = test_set.next(BW_MEMORY_HOST);
        const Picture pinned = test_set.next(BW_MEMORY_PINNED);
        const Picture on_device = test_set.next(BW_MEMORY_CUDA);
        const Frame &frame = pageable.file.frame;
        const auto send_all = [&](ChunkPipeline &pipeline, Stopwatch &watch) {
            std::fill_n(pipeline.next_chunk(), coefficients_per_mcu_row(&frame) * frame.mcus_y, 0);
            watch.restart();
            pipeline.send(frame.mcus_y, frame.mcus_y);
        };
        std::optional<ChunkPipeline> pipeline; // Replacing it waits for the device.
        observe(Stage::dispatch, test_set, [&](Stopwatch &watch) {
            send_all(pipeline.emplace(pinned, frame.mcus_y, accelerator_), watch);
        });
        const auto wait_for = [&](const Picture &picture) {
            return [&](Stopwatch &watch) {
                send_all(pipeline.emplace(picture, frame.mcus_y, accelerator_), watch);
                watch.restart();
                pipeline->finish();
            };
        };
        const double device = observe(Stage::device, test_set, wait_for(on_device));
        observe_beyond(device, Stage::transfer, test_set, wait_for(pinned));
        pipeline.reset();

        observe(Stage::unstage, test_set, [&](Stopwatch &watch) {
            const std::shared_ptr<Queue> queue = accelerator_.lend_queue();
            pinned.canvas.copy_from(on_device.canvas, *queue);
            queue->finish();
            watch.restart();
            pageable.canvas.copy_from(pinned.canvas);
        });
        const double gpu = observe(Stage::gpu, test_set, [&](Stopwatch &) {
            decode_on_gpu(test_set.next(BW_MEMORY_CUDA));
        });
        observe_beyond(gpu, Stage::download, test_set,
                       [&](Stopwatch &) { decode_on_gpu(test_set.next(BW_MEMORY_HOST)); });
    }

    void time_batch() {
        constexpr int kFiles = 128;
        TestSet test_set(spec_at(0, effort_.most_pixels), resources_);
        const Picture picture = test_set.next(BW_MEMORY_CUDA);
        const auto time = [&](int copies) {
            return typical_seconds([&](Stopwatch &) { decode_on_gpu(picture, copies); });
        };
        record(Stage::gpu_file, {}, std::max((time(kFiles + 1) - time(1)) / kFiles, kLeastSeconds));
    }

    void decode_on_gpu(const Picture &picture, int copies = 1) {
        const std::vector pictures(copies, &picture);
        expect(GpuGroup(pictures, accelerator_, resources_.threads).finish().front());
    }

    double time_schedule(TestSet &test_set, Schedule schedule) {
        return typical_seconds([&](Stopwatch &) {
            const Picture picture = test_set.next(BW_MEMORY_HOST);
            if (schedule == Schedule::cpu)
                decode_on_cpu(picture, nullptr);
            else if (schedule == Schedule::gpu)
                decode_on_gpu(picture);
            else
                expect(decode_split(picture, Planner(model_, picture).plan(schedule), model_,
                                    &accelerator_));
        });
    }

    Stopwatch elapsed_;
    Accelerator accelerator_;
    TestResources resources_;
    Effort effort_;
    double seconds_per_pixel_ = 0;

    std::size_t canvas_bytes_;
    std::vector<std::byte> pageable_;
    Buffer pinned_, on_device_;

    Model model_ = built_in_model();
    std::array<std::vector<Observation>, kStageCount> observations_;
};

} // namespace

Tuning tune(int threads, const Log &log, const Engine::OpenDevice &open_device,
            const Effort &effort) {
    const Stopwatch watch;
    const std::shared_ptr<Device> device = open_device();
    const double start_seconds = watch.seconds();
    Tuner tuner(device, threads, effort);

    log.info(fmt::format("timing the stages on pictures of up to {:g} MP, for {:g} s at most",
                         effort.most_pixels / 1e6, effort.seconds));
    const int pictures = tuner.fit_stages();
    tuner.choose_chunk();
    tuner.fit_crowding();
    log.info(fmt::format("fitted the model to {} pictures; checking it on others", pictures));
    Tuning tuning{.profile = {processor_name(), hardware_name(*device), tuner.model()},
                  .median_error = tuner.median_error()};

    // A quicker start means that the process had the GPU's context already.
    constexpr double kLeastStartSeconds = 0.03;
    if (!device->is_host() && start_seconds > kLeastStartSeconds)
        tuning.profile.model.start_seconds = start_seconds;
    tuning.seconds = watch.seconds();
    return tuning;
}

} // namespace bw::jpeg
