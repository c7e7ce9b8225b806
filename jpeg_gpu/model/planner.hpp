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

// Plans the schedules in which the CPU does the entropy decoding.
class Planner {
public:
    Planner(const Model &model, const Picture &picture);

    // `automatic` gives the fastest plan. `gpu` gives its fallback, `pipelined`.
    [[nodiscard]] Plan plan(Schedule schedule) const;
    // libjpeg-turbo, or our own decoder with no rows for the device, whichever is faster.
    [[nodiscard]] Plan plan_without_device() const;
    // Solves for the device's rows again, from the coded bytes left after `decoded_rows`.
    [[nodiscard]] int repartition(const Plan &plan, int decoded_rows, std::size_t bytes_left) const;

private:
    // Seconds that each still needs after the device's last chunk has been dispatched.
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
    // Entropy decoding's time before the first row, and for each row.
    double lead_seconds_ = 0, row_seconds_ = 0;
};

// The predicted time of schedule=gpu for files that it decodes together.
double gpu_seconds(const Model &model, std::span<const Picture *const> pictures);

// The predicted time for one picture, which the schedule must be able to decode.
double predict_seconds(const Model &model, const Picture &picture, Schedule schedule);

} // namespace bw::jpeg
