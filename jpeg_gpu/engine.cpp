#include "jpeg_gpu/engine.hpp"

#include "base/fail.hpp"
#include "jpeg_gpu/schedule/gpu.hpp"
#include "jpeg_gpu/schedule/host.hpp"

#include <blockwarp/jpeg.h>

#include <deque>
#include <map>

namespace bw::jpeg {
namespace {

// A batch goes to the GPU in groups, so that the CPU prepares one while the GPU decodes another.
// The first limit fills a GPU, and the second bounds the pixels on their way to the host.
constexpr std::size_t kGroupCodedBytes = 16'000'000;
constexpr std::size_t kGroupBytes = 256'000'000;
constexpr std::size_t kGroupsInFlight = 4;

// The time that `threads` take over jobs that cannot be split.
class Makespan {
public:
    explicit Makespan(int threads) : threads_(threads) {}

    void add(double seconds) {
        sum_ += seconds;
        longest_ = std::max(longest_, seconds);
    }
    [[nodiscard]] double seconds() const { return std::max(longest_, sum_ / threads_); }

private:
    int threads_;
    double sum_ = 0, longest_ = 0;
};

template <class Item, class Body>
void for_each(const ThreadPool &threads, const std::vector<Item> &items, const Body &body) {
    threads.for_ranges(static_cast<int>(items.size()), [&](int first, int last) {
        std::for_each(items.begin() + first, items.begin() + last, body);
    });
}

template <class Step>
void attempt(Request &request, const Step &step) {
    try {
        if (!request.failure)
            step();
    } catch (...) {
        request.failure = std::current_exception();
    }
}

// If the GPU runs out of memory, warns and leaves the picture to the CPU.
template <class Step>
void unless_out_of_memory(const Log &log, const Step &step) {
    try {
        step();
    } catch (const Error &error) {
        if (error.status() != BW_ERROR_MEMORY)
            throw;
        log.warning(fmt::format("decoding on the CPU instead: {}", error.what()));
    }
}

} // namespace

struct Engine::Task {
    Request *request = nullptr;
    std::optional<Picture> picture;
    Plan plan;     // Used unless schedule=gpu takes the task.
    Plan cpu_plan; // Used if the device is not started.
};

Engine::Engine(Settings settings, Log log, OpenDevice open_device)
    : settings_(std::move(settings)),
      log_(std::move(log)),
      open_device_(std::move(open_device)),
      budget_(Accelerator::usable_bytes(settings_.max_bytes)),
      decoders_(settings_.device.threads),
      helpers_(settings_.device.threads) {
    if (settings_.schedule != Schedule::cpu)
        load_profile();
}

void Engine::load_profile() {
    std::error_code ignored;
    if (settings_.profile.empty() ||
        (!settings_.names_profile && !std::filesystem::exists(settings_.profile, ignored)))
        return;
    try {
        profile_ = read_profile(settings_.profile);
    } catch (const Error &error) {
        return reject_profile(error.what());
    }
    if (const std::string ours = processor_name(); profile_->processor != ours)
        return reject_profile(
            fmt::format("it is for the processor {}, not {}", profile_->processor, ours));
    model_ = &profile_->model;
}

void Engine::reject_profile(std::string_view cause) {
    model_ = &built_in_model();
    log_.warning(fmt::format("the profile {} is set aside, because {}; `blockwarp tune` makes a "
                             "new one",
                             settings_.profile.string(), cause));
}

Accelerator &Engine::start() {
    if (Accelerator *accelerator = started_)
        return *accelerator;
    const std::scoped_lock lock(starting_);
    if (started_)
        return *started_;
    const Device &device = accelerator_.emplace(open_device_(), settings_.max_bytes).device();
    if (device.backend() == Backend::cpu) {
        if (settings_.schedule > Schedule::cpu)
            log_.warning(fmt::format("schedule={} needs a GPU; using schedule=cpu",
                                     schedule_name(settings_.schedule)));
    } else if (model_ != &built_in_model() && profile_->device != hardware_name(device)) {
        reject_profile(fmt::format("it is for the device {}, not {}", profile_->device,
                                   hardware_name(device)));
    }
    started_ = &*accelerator_;
    return *accelerator_;
}

void Engine::record_streams(std::span<Request> requests) {
    std::map<void *, std::shared_ptr<Event>> by_stream;
    for (Request &request : requests)
        attempt(request, [&] {
            if (Image(request.image, BW_JPEG_MAX_SIDE).memory() != BW_MEMORY_CUDA)
                return;
            Device &device = start().device();
            const auto queue =
                device.borrow_queue(request.image.cuda_stream, request.image.planes[0]);
            std::shared_ptr<Event> &shared = by_stream[request.image.cuda_stream];
            if (!shared) {
                std::unique_ptr<Event> now = device.make_event();
                queue->record(*now);
                shared = std::move(now);
            }
            request.writable = shared;
        });
}

void Engine::decode(std::span<Request> requests) {
    std::vector<Task> tasks(requests.size());
    std::vector<Task *> open_tasks;
    for (Task &task : tasks) {
        task.request = &requests[open_tasks.size()];
        open_tasks.push_back(&task);
    }
    for_each(helpers_, open_tasks,
             [&](Task *task) { attempt(*task->request, [&] { open(*task); }); });
    std::erase_if(open_tasks, [](const Task *task) { return bool(task->request->failure); });

    decode_on_gpu(choose_schedules(open_tasks));
    std::erase_if(open_tasks,
                  [](const Task *task) { return task->request->schedule == Schedule::gpu; });
    for_each(decoders_, open_tasks,
             [&](Task *task) { attempt(*task->request, [&] { decode_on_host(*task); }); });
}

bool Engine::may_use_device() const {
    const Accelerator *accelerator = started_;
    return settings_.schedule != Schedule::cpu &&
           !(accelerator && accelerator->device().backend() == Backend::cpu);
}

bool Engine::has_device() const {
    return started_ && may_use_device();
}

void Engine::open(Task &task) const {
    const Request &request = *task.request;
    File file = parse(request.bytes, settings_.max_pixels, &helpers_);
    const Canvas canvas(Image(request.image, BW_JPEG_MAX_SIDE), file.frame,
                        settings_.orient ? file.orientation : 1);
    task.picture = {std::move(file), canvas, request.writable.get()};
    if (settings_.schedule == Schedule::cpu)
        return;
    const Planner planner(*model_, *task.picture);
    if (settings_.schedule == Schedule::automatic && !has_device())
        task.cpu_plan = planner.plan_without_device();
    if (may_use_device())
        task.plan = planner.plan(settings_.schedule);
}

// Returns the tasks for schedule=gpu, and the predicted time of all `tasks`.
Engine::Choice Engine::choose_for_gpu(Tasks tasks) const {
    const bool automatic = settings_.schedule == Schedule::automatic;
    Makespan all(threads());
    for (const Task *task : tasks)
        all.add(task->plan.seconds);
    if (automatic ? all.seconds() <= model().seconds(Stage::gpu, {})
                  : settings_.schedule != Schedule::gpu)
        return {{}, all.seconds()};

    Choice choice;
    std::vector<const Picture *> pictures;
    Makespan others(threads());
    for (Task *task : tasks)
        if (device::can_decode(task->picture->file) &&
            GpuGroup::working_bytes(*task->picture) <= budget_.total()) {
            choice.tasks.push_back(task);
            pictures.push_back(&*task->picture);
        } else {
            others.add(task->plan.seconds);
        }
    choice.seconds = gpu_seconds(model(), pictures) + others.seconds();
    return automatic && all.seconds() <= choice.seconds ? Choice{{}, all.seconds()} : choice;
}

// Returns the tasks for schedule=gpu. If no device is used, each task gets its cpu_plan.
std::vector<Engine::Task *> Engine::choose_schedules(Tasks tasks) {
    if (may_use_device()) {
        Choice choice = choose_for_gpu(tasks);
        Makespan on_cpu(threads());
        for (const Task *task : tasks)
            on_cpu.add(task->cpu_plan.seconds);
        if (!started_ && (settings_.schedule != Schedule::automatic ||
                          should_start(on_cpu.seconds() - choice.seconds)))
            start();
        if (has_device())
            return std::move(choice.tasks);
    }
    for (Task *task : tasks)
        task->plan = task->cpu_plan;
    return {};
}

// `seconds` is what the GPU would save on this work. Future work is unknown, so the GPU starts once
// the savings missed equal its start-up time. That never costs more than twice the best choice.
bool Engine::should_start(double seconds) {
    const double start_seconds = model().start_seconds;
    const double before = seconds_lost_.fetch_add(std::max(seconds, 0.0));
    // Only the thread that crosses the threshold waits; the others go on with the CPU.
    if (before <= start_seconds && before + seconds > start_seconds)
        return true;
    if (!logged_waiting_.test_and_set())
        log_.info("backend=cpu until there is work enough to repay the start of a GPU");
    return false;
}

// Tasks that the GPU fails to decode are left for libjpeg-turbo.
void Engine::decode_on_gpu(Tasks tasks) {
    struct Submission {
        Tasks tasks;
        std::vector<const Picture *> pictures;
        MemoryBudget::Reservation memory;
        std::optional<GpuGroup> group;
    };
    const auto try_all = [&](Submission &submission, const auto &step) {
        try {
            unless_out_of_memory(log_, step);
        } catch (...) {
            for (Task *task : submission.tasks)
                task->request->failure = std::current_exception();
        }
    };
    std::deque<Submission> submissions;
    const auto finish_oldest = [&] {
        Submission &submission = submissions.front();
        if (submission.group)
            try_all(submission, [&] {
                const std::vector<bool> decoded = submission.group->finish();
                for (std::size_t index = 0; index < decoded.size(); ++index)
                    if (decoded[index])
                        submission.tasks[index]->request->schedule = Schedule::gpu;
            });
        submissions.pop_front();
    };

    const std::size_t most_bytes = std::min(kGroupBytes, budget_.total() / kGroupsInFlight);
    while (!tasks.empty()) {
        std::vector<const Picture *> pictures;
        std::size_t bytes = 0;
        std::size_t coded_bytes = 0;
        for (Task *task : tasks) {
            const std::size_t more = GpuGroup::working_bytes(*task->picture);
            coded_bytes += task->picture->file.coded_bytes;
            if (!pictures.empty() && (bytes + more > most_bytes || coded_bytes > kGroupCodedBytes))
                break;
            bytes += more;
            pictures.push_back(&*task->picture);
            task->plan = {};
        }
        if (submissions.size() == kGroupsInFlight)
            finish_oldest();
        MemoryBudget::Reservation memory;
        while (!submissions.empty() && !(memory = budget_.try_reserve(bytes)))
            finish_oldest();
        if (!memory)
            memory = budget_.reserve(bytes);

        Submission &submission = submissions.emplace_back();
        submission.tasks = tasks.first(pictures.size());
        submission.pictures = std::move(pictures);
        submission.memory = std::move(memory);
        try_all(submission,
                [&] { submission.group.emplace(submission.pictures, *started_, helpers_); });
        tasks = tasks.subspan(submission.tasks.size());
    }
    while (!submissions.empty())
        finish_oldest();
}

void Engine::decode_on_host(Task &task) {
    const Picture &picture = *task.picture;
    Request &request = *task.request;
    const bool automatic = settings_.schedule == Schedule::automatic;
    if (task.plan.schedule != Schedule::cpu) {
        if (const std::size_t bytes = working_bytes(picture, task.plan); bytes <= budget_.total())
            unless_out_of_memory(log_, [&] {
                const MemoryBudget::Reservation memory = budget_.reserve(bytes);
                if (decode_split(picture, task.plan, *model_, started_))
                    request.schedule = automatic && task.plan.device_rows == 0 ? Schedule::cpu
                                                                               : task.plan.schedule;
            });
        else if (!automatic && !logged_cap_.test_and_set())
            log_.warning(fmt::format("pictures that do not fit into max_memory={} on the GPU are "
                                     "decoded on the CPU",
                                     settings_.max_bytes / kMegabyte));
        if (request.schedule != Schedule::automatic)
            return;
    }

    const std::size_t bytes = working_bytes(picture, Plan{});
    if (bytes > budget_.total())
        fail(BW_ERROR_LIMIT,
             "the picture needs max_memory={} to be decoded, and the limit is max_memory={}",
             least_max_memory(bytes), settings_.max_bytes / kMegabyte);
    const MemoryBudget::Reservation memory = budget_.reserve(bytes);
    request.schedule = Schedule::cpu;
    request.damage = decode_on_cpu(picture, started_);
    if (settings_.strict && !request.damage.empty())
        fail(BW_ERROR_DATA, "the file is damaged: {}", request.damage);
}

} // namespace bw::jpeg
