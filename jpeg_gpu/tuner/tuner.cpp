#include "jpeg_gpu/tuner/tuner.hpp"

#include "base/fail.hpp"
#include "jpeg_gpu/libjpeg.hpp"
#include "jpeg_gpu/schedule/conveyor.hpp"
#include "jpeg_gpu/schedule/gpu.hpp"
#include "jpeg_gpu/schedule/host.hpp"
#include "jpeg_gpu/tuner/fit.hpp"
#include "jpeg_gpu/tuner/specimen.hpp"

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

// Of work(stopwatch), which may restart that to leave out its preparations. The first run warms up,
// and counts only if the work is too long to repeat much.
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
          workbench_{ThreadPool(threads)},
          effort_(effort),
          canvas_bytes_(static_cast<std::size_t>(3 * effort.most_pixels) + 1),
          ordinary_(canvas_bytes_) {
        workbench_.canvases = {ordinary_.data()};
        if (!has_device())
            return;
        pinned_ = accelerator_.pool()->acquire(Memory::pinned, canvas_bytes_);
        on_device_ = accelerator_.pool()->acquire(Memory::device, canvas_bytes_);
        workbench_.canvases = {ordinary_.data(), pinned_.data(), on_device_.data()};
    }

    [[nodiscard]] const Model &model() const { return model_; }

    // In this order. Each stops in time for the next.
    int fit_stages() {
        const int count = for_each_recipe(0, effort_.pictures, 0.6, [&](const Recipe &recipe) {
            Specimen specimen(recipe, workbench_);
            time_cpu_stages(specimen);
            if (has_device())
                time_device_stages(specimen);
            if (recipe.pixels() < kMostProgressivePixels)
                time_progressive(recipe);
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
        Specimen specimen({.width = side, .height = side, .detail = 0.1}, workbench_);
        std::vector<std::pair<double, double>> trials;
        for (int bytes = 1 << 17; bytes <= 1 << 22; bytes *= 2) {
            model_.chunk_bytes = bytes;
            const auto trial = [&] { return time_schedule(specimen, Schedule::combined); };
            trials.emplace_back(median({trial(), trial(), trial()}), bytes);
        }
        model_.chunk_bytes = std::ranges::min(trials).second;
    }

    void fit_crowding() {
        if (!has_device())
            return;
        for_each_recipe(
            2 * effort_.pictures, effort_.pictures / 4 + 1, 0.8, [&](const Recipe &recipe) {
                Specimen specimen(recipe, workbench_);
                const Plan plan =
                    Planner(model_, specimen.next(BW_MEMORY_HOST)).plan(Schedule::combined);
                if (plan.device_rows > 0)
                    record(Stage::crowding, specimen.load(),
                           time_schedule(specimen, Schedule::combined) / plan.seconds);
            });
        fit();
    }

    double median_error() {
        std::vector<double> errors;
        for_each_recipe(effort_.pictures, effort_.pictures / 8 + 1, 1, [&](const Recipe &recipe) {
            Specimen specimen(recipe, workbench_);
            const Schedule last = has_device() ? Schedule::combined : Schedule::cpu;
            for (auto schedule = Schedule::cpu; schedule <= last;
                 schedule = static_cast<Schedule>(static_cast<int>(schedule) + 1))
                errors.push_back(
                    std::abs(predict_seconds(model_, specimen.next(BW_MEMORY_HOST), schedule) /
                                 time_schedule(specimen, schedule) -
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

    // Passes over those that would end after this share of the time, but takes one at least.
    template <class Take>
    int for_each_recipe(int first, int count, double share, const Take &take) {
        int taken = 0;
        for (int index = first; index < first + count; ++index) {
            const Recipe recipe = recipe_at(index, effort_.most_pixels);
            const double left = share * effort_.seconds - elapsed_.seconds();
            const bool last_chance = taken == 0 && (index == 0 || index == first + count - 1);
            if (3 * recipe.pixels() * seconds_per_pixel_ > left && !last_chance)
                continue;
            const Stopwatch watch;
            take(last_chance ? recipe_at(0, effort_.most_pixels) : recipe);
            if (recipe.pixels() > kMostProgressivePixels / 2)
                seconds_per_pixel_ = watch.seconds() / recipe.pixels();
            ++taken;
        }
        return taken;
    }

    void record(Stage stage, const Load &load, double seconds) {
        observations_[static_cast<int>(stage)].push_back(model_.cost(stage).observe(load, seconds));
    }

    template <class Work>
    double observe(Stage stage, const Specimen &specimen, const Work &work) {
        const double seconds = typical_seconds(work);
        record(stage, specimen.load(), seconds);
        return seconds;
    }

    // A stage that takes longer in its place than alone is what `work` takes beyond the `others`.
    template <class Work>
    void observe_beyond(double others, Stage stage, const Specimen &specimen, const Work &work) {
        record(stage, specimen.load(), std::max(typical_seconds(work) - others, others / 20));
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

    void time_cpu_stages(Specimen &specimen) {
        observe(Stage::libjpeg, specimen,
                [&](Stopwatch &) { decode_on_cpu(specimen.next(BW_MEMORY_HOST), nullptr); });
        const double huffman = observe(Stage::huffman, specimen, [&](Stopwatch &) {
            const File file = specimen.next(BW_MEMORY_HOST).file;
            decode_rows(*decode_huffman(file), file.frame);
        });
        observe_beyond(huffman, Stage::simd, specimen, [&](Stopwatch &) {
            expect(decode_split(specimen.next(BW_MEMORY_HOST), {.schedule = Schedule::combined},
                                model_, nullptr));
        });
    }

    void time_progressive(Recipe recipe) {
        recipe.encoding.progressive = true;
        Specimen specimen(recipe, workbench_);
        observe(Stage::progressive, specimen, [&](Stopwatch &) {
            const File file = specimen.next(BW_MEMORY_HOST).file;
            decode_rows(*libjpeg::decode_entropy(file), file.frame);
        });
    }

    void time_device_stages(Specimen &specimen) {
        const Picture ordinary = specimen.next(BW_MEMORY_HOST);
        const Picture pinned = specimen.next(BW_MEMORY_PINNED);
        const Picture on_device = specimen.next(BW_MEMORY_CUDA);
        const Frame &frame = ordinary.file.frame;
        const auto send_all = [&](Conveyor &conveyor, Stopwatch &watch) {
            std::fill_n(conveyor.next_chunk(), coefficients_per_mcu_row(&frame) * frame.mcus_y, 0);
            watch.restart();
            conveyor.send(frame.mcus_y, frame.mcus_y);
        };
        std::optional<Conveyor> conveyor; // Waits for the device when the next takes its place.
        observe(Stage::dispatch, specimen, [&](Stopwatch &watch) {
            send_all(conveyor.emplace(pinned, frame.mcus_y, accelerator_), watch);
        });
        const auto wait_for = [&](const Picture &picture) {
            return [&](Stopwatch &watch) {
                send_all(conveyor.emplace(picture, frame.mcus_y, accelerator_), watch);
                watch.restart();
                conveyor->finish();
            };
        };
        const double device = observe(Stage::device, specimen, wait_for(on_device));
        observe_beyond(device, Stage::transfer, specimen, wait_for(pinned));
        conveyor.reset();

        observe(Stage::unstage, specimen, [&](Stopwatch &watch) {
            const std::shared_ptr<Queue> queue = accelerator_.lend_queue();
            pinned.canvas.copy_from(on_device.canvas, *queue);
            queue->finish();
            watch.restart();
            ordinary.canvas.copy_from(pinned.canvas);
        });
        const double gpu = observe(Stage::gpu, specimen, [&](Stopwatch &) {
            decode_on_gpu(specimen.next(BW_MEMORY_CUDA));
        });
        observe_beyond(gpu, Stage::download, specimen,
                       [&](Stopwatch &) { decode_on_gpu(specimen.next(BW_MEMORY_HOST)); });
    }

    void time_batch() {
        constexpr int kFiles = 128;
        Specimen specimen(recipe_at(0, effort_.most_pixels), workbench_);
        const Picture picture = specimen.next(BW_MEMORY_CUDA);
        const auto time = [&](int copies) {
            return typical_seconds([&](Stopwatch &) { decode_on_gpu(picture, copies); });
        };
        record(Stage::gpu_file, {}, std::max((time(kFiles + 1) - time(1)) / kFiles, kLeastSeconds));
    }

    void decode_on_gpu(const Picture &picture, int copies = 1) {
        const std::vector pictures(copies, &picture);
        expect(GpuGroup(pictures, accelerator_, workbench_.threads).finish().front());
    }

    double time_schedule(Specimen &specimen, Schedule schedule) {
        return typical_seconds([&](Stopwatch &) {
            const Picture picture = specimen.next(BW_MEMORY_HOST);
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
    Workbench workbench_;
    Effort effort_;
    double seconds_per_pixel_ = 0;

    std::size_t canvas_bytes_;
    std::vector<std::byte> ordinary_;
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
