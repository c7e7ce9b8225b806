#include "jpeg_gpu/model/planner.hpp"

#include "jpeg_gpu/entropy.hpp"

#include <algorithm>
#include <cmath>

namespace bw::jpeg {
namespace {

// Newton's method for a rising function that is negative at `low` and positive at `high`. Where a
// step would leave that bracket, as it may at a kink, the bracket is halved instead.
template <class Function>
double find_root(const Function &function, double low, double high, double tolerance) {
    constexpr int kMostSteps = 16;
    double at = high - tolerance;
    for (int step = 0; step < kMostSteps; ++step) {
        const double value = function(at);
        (value < 0 ? low : high) = at;
        const double slope = (function(at + tolerance) - value) / tolerance;
        const double newton = at - value / slope;
        const double next = newton >= low && newton <= high ? newton : (low + high) / 2;
        if (std::abs(next - at) < tolerance)
            return next;
        at = next;
    }
    return at;
}

Plan faster(const Plan &first, const Plan &second) {
    return second.seconds < first.seconds ? second : first;
}

} // namespace

Planner::Planner(const Model &model, const Picture &picture)
    : model_(model),
      load_(Load::of(picture)),
      rows_(picture.file.frame.mcus_y),
      memory_(picture.memory()),
      irregular_(picture.file.route == Route::libjpeg),
      progressive_(picture.file.progressive) {
    const double entropy = model.seconds(progressive_ ? Stage::progressive : Stage::huffman, load_);
    double rows = entropy;
    // libjpeg-turbo decodes everything first, and its rows then only have to be copied.
    if (!has_one_huffman_scan(picture.file)) {
        const Load copied{.pixel_bytes = load_.coefficients * sizeof(int16_t)};
        rows = model.seconds(Stage::unstage, copied);
        lead_seconds_ = std::max(entropy - rows, 0.0);
    }
    row_seconds_ = rows / rows_;
}

double Planner::seconds(Stage stage, double rows) const {
    return rows > 0 ? model_.seconds(stage, load_ * (rows / rows_)) : 0;
}

double Planner::libjpeg_seconds() const {
    double decoding = seconds(Stage::libjpeg, rows_);
    if (lead_seconds_ > 0) // Add its time on a sequential file, less Huffman decoding.
        decoding = lead_seconds_ + std::max(decoding - seconds(Stage::huffman, rows_), 0.0);
    return decoding + (memory_ == BW_MEMORY_CUDA ? seconds(Stage::transfer, rows_) : 0);
}

Planner::Finish Planner::finish(double chunk_rows, double device_rows) const {
    const auto on_device = [&](double rows) {
        return seconds(Stage::device, rows) +
               (memory_ == BW_MEMORY_CUDA ? 0 : seconds(Stage::transfer, rows));
    };
    const double last_chunk = std::min(chunk_rows, device_rows);
    double device = on_device(last_chunk);
    if (device_rows > last_chunk) // A slow device falls behind.
        device =
            std::max(device, on_device(device_rows) - (device_rows - last_chunk) * row_seconds_);
    const double cpu_rows = rows_ - device_rows;
    // Below a split, the CPU transforms the row above it too.
    const double transformed_rows = cpu_rows + std::min({device_rows, cpu_rows, 1.0});
    return {device, cpu_rows * row_seconds_ + seconds(Stage::simd, transformed_rows)};
}

// How many rows the device must take for it and the CPU to finish together.
int Planner::balance(int chunk_rows) const {
    const auto device_lag = [&](double device_rows) {
        const auto [device, cpu] = finish(chunk_rows, device_rows);
        return device - cpu;
    };
    if (device_lag(1) >= 0)
        return 0;
    return static_cast<int>(std::lround(find_root(device_lag, 1, rows_, 0.25)));
}

Plan Planner::split(Schedule schedule, int chunk_rows, int device_rows) const {
    const auto [device, cpu] = finish(chunk_rows, device_rows);
    double total = lead_seconds_ + device_rows * row_seconds_ + std::max(device, cpu);
    if (device_rows > 0) {
        const int chunks = divide_up(device_rows, chunk_rows);
        total += chunks * seconds(Stage::dispatch, static_cast<double>(device_rows) / chunks);
    }
    if (memory_ == BW_MEMORY_HOST)
        total += seconds(Stage::unstage, device_rows);
    if (memory_ == BW_MEMORY_CUDA)
        total += seconds(Stage::transfer, rows_ - device_rows);
    if (device_rows > 0)
        total *= model_.seconds(Stage::crowding, load_);
    return {schedule, chunk_rows, device_rows, total};
}

Plan Planner::plan_without_device() const {
    const Plan libjpeg = plan(Schedule::cpu);
    return irregular_ ? libjpeg : faster(libjpeg, split(Schedule::combined, rows_, 0));
}

Plan Planner::fastest() const {
    Plan best = plan_without_device();
    // On a small picture, more planning would cost more than it could gain.
    if (best.seconds < 2 * (seconds(Stage::dispatch, 1) + seconds(Stage::device, 1)))
        return best;
    // `sequential` and `overlapped` are these two with a worse chunk size.
    for (const Schedule schedule : {Schedule::pipelined, Schedule::combined})
        best = faster(best, plan(schedule));
    return best;
}

Plan Planner::plan(Schedule schedule) const {
    if (schedule == Schedule::cpu || irregular_)
        return {.seconds = libjpeg_seconds()};
    const double row_bytes = load_.coefficients * sizeof(int16_t) / rows_;
    const int chunk_rows =
        static_cast<int>(std::min<double>(std::max(model_.chunk_bytes / row_bytes, 2.0), rows_));
    switch (schedule) {
    case Schedule::sequential:
        return split(schedule, rows_, rows_);
    case Schedule::overlapped:
        return split(schedule, rows_, balance(rows_));
    case Schedule::gpu:
    case Schedule::pipelined:
        return split(Schedule::pipelined, chunk_rows, rows_);
    case Schedule::combined:
        return split(schedule, chunk_rows, balance(chunk_rows));
    default:
        return fastest();
    }
}

int Planner::repartition(const Plan &plan, int decoded_rows, std::size_t bytes_left) const {
    Planner rest = *this;
    rest.rows_ = rows_ - decoded_rows;
    rest.load_ = load_ * (static_cast<double>(rest.rows_) / rows_);
    if (bytes_left > 0) {
        rest.load_.coded_bytes = static_cast<double>(bytes_left);
        rest.row_seconds_ = rest.seconds(Stage::huffman, rest.rows_) / rest.rows_;
    }
    return decoded_rows + rest.balance(plan.chunk_rows);
}

double gpu_seconds(const Model &model, std::span<const Picture *const> pictures) {
    std::array<Load, BW_MEMORY_CUDA + 1> by_memory{};
    for (const Picture *picture : pictures)
        by_memory[picture->memory()] = by_memory[picture->memory()] + Load::of(*picture);
    const auto &[pageable, pinned, device] = by_memory;
    return model.seconds(Stage::gpu, pageable + pinned + device) +
           model.seconds(Stage::gpu_file, {}) * std::max(std::ssize(pictures) - 1.0, 0.0) +
           (pageable.pixel_bytes > 0 ? model.seconds(Stage::download, pageable) : 0) +
           (pinned.pixel_bytes > 0 ? model.seconds(Stage::transfer, pinned) : 0);
}

double predict_seconds(const Model &model, const Picture &picture, Schedule schedule) {
    return schedule == Schedule::gpu ? gpu_seconds(model, std::array{&picture})
                                     : Planner(model, picture).plan(schedule).seconds;
}

} // namespace bw::jpeg
