// Decodes files with one set of options: chooses each one's schedule, keeps memory under its cap,
// and starts the GPU once that pays. Safe to use from any thread.
#pragma once

#include "base/log.hpp"
#include "base/parallel.hpp"
#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/memory.hpp"
#include "jpeg_gpu/model/planner.hpp"
#include "jpeg_gpu/model/profile.hpp"

#include <atomic>
#include <exception>

namespace bw::jpeg {

struct Request {
    Bytes bytes;
    bw_image image{};
    std::shared_ptr<const Event> writable; // Set by record_streams().

    // The outcome. Once `failure` is set, later steps skip the request.
    std::exception_ptr failure;
    std::string damage;
    Schedule schedule = Schedule::automatic;
};

class Engine {
public:
    using OpenDevice = std::function<std::shared_ptr<Device>()>;

    Engine(Settings settings, Log log, OpenDevice open_device);

    [[nodiscard]] const Settings &settings() const { return settings_; }
    [[nodiscard]] const Model &model() const { return *model_; }
    [[nodiscard]] int threads() const { return decoders_.threads(); }

    // Blocks while the device starts, the first time.
    Accelerator &start();

    // Call on the caller's thread. Records an event on the stream of each image in CUDA memory.
    void record_streams(std::span<Request> requests);
    // Then call on any thread. Blocks until each request is decoded or has failed.
    void decode(std::span<Request> requests);

private:
    struct Task;
    using Tasks = std::span<Task *const>;
    struct Choice {
        std::vector<Task *> tasks;
        double seconds = 0;
    };

    void load_profile();
    void reject_profile(std::string_view cause);
    [[nodiscard]] bool may_use_device() const;
    [[nodiscard]] bool has_device() const;
    void open(Task &task) const;
    [[nodiscard]] Choice choose_for_gpu(Tasks tasks) const;
    [[nodiscard]] std::vector<Task *> choose_schedules(Tasks tasks);
    [[nodiscard]] bool should_start(double seconds);
    void decode_on_gpu(Tasks tasks);
    void decode_on_host(Task &task);

    const Settings settings_;
    const Log log_;
    const OpenDevice open_device_;
    std::optional<Profile> profile_;
    std::atomic<const Model *> model_ = &built_in_model();

    std::mutex starting_;
    std::optional<Accelerator> accelerator_;
    std::atomic<Accelerator *> started_ = nullptr;
    std::atomic<double> seconds_lost_ = 0; // Because the GPU had not been started.
    std::atomic_flag logged_waiting_, logged_cap_;

    MemoryBudget budget_;
    // Decoders may wait for memory, so work that holds a reservation runs only on helpers.
    ThreadPool decoders_, helpers_;
};

} // namespace bw::jpeg
