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
    std::shared_ptr<const Event> writable; // Set by admit().

    // What came of it. One that has failed is left alone from then on.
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

    // On the caller's thread: notes what the streams of images in CUDA memory hold now.
    void admit(std::span<Request> requests);
    // Then on any. Blocks until each is decoded or has failed.
    void decode(std::span<Request> requests);

private:
    struct Task;
    using Tasks = std::span<Task *const>;
    struct Choice {
        std::vector<Task *> tasks;
        double seconds = 0;
    };

    void load_profile();
    void set_profile_aside(std::string_view cause);
    [[nodiscard]] bool may_use_device() const;
    [[nodiscard]] bool has_device() const;
    void open(Task &task) const;
    [[nodiscard]] Choice choose_for_gpu(Tasks tasks) const;
    [[nodiscard]] std::vector<Task *> settle_schedules(Tasks tasks);
    [[nodiscard]] bool starts_to_save(double seconds);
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
    std::atomic<double> seconds_lost_ = 0; // By not having started.
    std::atomic_flag told_of_waiting_, told_of_cap_;

    MemoryBudget budget_;
    // Decoders may wait for memory, so whoever holds some must not depend on them.
    ThreadPool decoders_, helpers_;
};

} // namespace bw::jpeg
