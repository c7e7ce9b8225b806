// Predicts each schedule's time from the model, splits rows between CPU and device, and chooses.
#pragma once

#include "jpeg_gpu/model/model.hpp"
#include "jpeg_gpu/settings.hpp"

namespace bw::jpeg {

struct Plan {
    Schedule schedule = Schedule::cpu;
    // In MCU rows, for the schedules that split a picture. The device takes the first rows.
    int chunk_rows = 0, device_rows = 0;
    double seconds = 0;
};

// For the schedules in which the CPU decodes the entropy coding.
class Planner {
public:
    Planner(const Model &model, const Picture &picture);

    // `automatic` gives the fastest. `gpu` gives what is left of it without its entropy decoding.
    [[nodiscard]] Plan plan(Schedule schedule) const;
    // libjpeg-turbo, or our own decoder with no rows for the device, whichever is faster.
    [[nodiscard]] Plan plan_without_device() const;
    // The device's rows again, now that the entropy left after `decoded_rows` is known.
    [[nodiscard]] int repartition(const Plan &plan, int decoded_rows, std::size_t bytes_left) const;

private:
    // From when the device's last chunk has been handed over.
    struct Finish {
        double device, cpu;
    };

    [[nodiscard]] double seconds(Stage stage, double rows) const;
    [[nodiscard]] double libjpeg_seconds() const;
    [[nodiscard]] Finish finish(double chunk_rows, double device_rows) const;
    [[nodiscard]] int balance(int chunk_rows) const;
    [[nodiscard]] Plan split(Schedule schedule, int chunk_rows, int device_rows) const;
    [[nodiscard]] Plan fastest() const;

    const Model &model_;
    Load load_;
    int rows_;
    bw_memory memory_;
    bool irregular_, progressive_;
    // Entropy decoding: what comes before the first row, and what each row takes.
    double lead_seconds_ = 0, row_seconds_ = 0;
};

// Of schedule=gpu, for files that it takes together.
double gpu_seconds(const Model &model, std::span<const Picture *const> pictures);

// Of a picture on its own. It must be one that the schedule takes.
double predict_seconds(const Model &model, const Picture &picture, Schedule schedule);

} // namespace bw::jpeg
