// The bounded queue between a dump's user and the thread that formats and writes.
#include "me_core/dump/dump.hpp"

#include "base/error.hpp"
#include "me_core/dump/writer.hpp"

#include <array>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <vector>

namespace bw::me {
namespace {

// Enough to ride out a slow write; a longer queue would only hold more memory.
constexpr std::size_t kQueueDepth = 4;

// The file or files that a dump goes to.
class Target {
public:
    std::unique_ptr<Writer> open(const std::string &path, bool resumes,
                                 const output::Guard &guard) {
        const auto file = [&]() -> const output::File & {
            return resumes ? file_.emplace(guard, guard.place_to_append(path))
                           : file_.emplace(guard, path);
        };
        switch (dump_format(path)) {
        case DumpFormat::csv:
            return make_csv_writer(file());
        case DumpFormat::jsonl:
            return make_jsonl_writer(file());
        case DumpFormat::npy:
            return make_npy_writer(file());
        case DumpFormat::flo:
            return make_flo_writer(sequence_.emplace(guard, path, resumes), resumes);
        }
        throw Error(BW_ERROR_INTERNAL, "a dump format has no writer");
    }

    void publish() {
        if (file_)
            file_->publish();
        if (sequence_)
            sequence_->publish();
        sequence_.reset();
    }

    void abandon(bool has_frames) {
        if (file_ && has_frames)
            file_->keep();
        file_.reset();
        sequence_.reset();
    }

private:
    std::optional<output::File> file_;
    std::optional<output::Sequence> sequence_;
};

// A closed pipe or a limit on file sizes must fail this thread's write, not kill the host program.
void block_write_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

} // namespace

class Dump::Worker {
public:
    Worker(const std::string &path, Mode mode, const output::Guard &guard)
        : writer_(target_.open(path, mode == Mode::resume, guard)), thread_([this] { run(); }) {}
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;
    ~Worker() { abandon(); }

    void push(const bw_field &field) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return failure_ || pushed_ - written_ < kQueueDepth; });
        report_failure(lock);
        if (ended_)
            throw Error(BW_ERROR_ARGUMENT, "the dump is closed");
        Slot &slot = slots_[pushed_ % kQueueDepth];
        lock.unlock();

        slot.blocks.assign(field.blocks, field.blocks + field.block_count);
        slot.field = field;
        slot.field.blocks = slot.blocks.data();

        lock.lock();
        ++pushed_;
        changed_.notify_all();
    }

    void flush() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return failure_ || (begun_ && written_ == pushed_); });
        report_failure(lock);
    }

    void finish() {
        join();
        std::unique_lock lock(mutex_);
        report_failure(lock);
        target_.publish();
    }

private:
    // A slot keeps its capacity, so the steady state allocates nothing.
    struct Slot {
        bw_field field{};
        std::vector<bw_block> blocks;
    };

    void join() {
        std::unique_lock lock(mutex_);
        ended_ = true;
        changed_.notify_all();
        lock.unlock();
        if (thread_.joinable())
            thread_.join();
    }

    void abandon() {
        join();
        target_.abandon(written_ > 0);
    }

    // Lets go of the files at once, so that another dump may take their name.
    void report_failure(std::unique_lock<std::mutex> &lock) {
        if (!failure_)
            return;
        lock.unlock();
        abandon();
        std::rethrow_exception(failure_);
    }

    void run() {
        block_write_signals();
        try {
            // Freed here, so that a pipe is closed even after a failure.
            const std::unique_ptr<Writer> writer = std::move(writer_);
            writer->begin();
            drain(*writer);
            writer->end();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
            changed_.notify_all();
        }
    }

    void drain(Writer &writer) {
        std::unique_lock lock(mutex_);
        begun_ = true;
        changed_.notify_all();
        while (true) {
            changed_.wait(lock, [this] { return ended_ || written_ < pushed_; });
            if (written_ == pushed_)
                return;
            const Slot &slot = slots_[written_ % kQueueDepth];
            lock.unlock();
            writer.write(slot.field);
            lock.lock();
            ++written_;
            changed_.notify_all();
        }
    }

    Target target_;
    std::unique_ptr<Writer> writer_;
    // A ring: slots from written_ up to pushed_ are the thread's, and the rest are the user's.
    std::array<Slot, kQueueDepth> slots_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t pushed_ = 0;
    std::size_t written_ = 0;
    bool begun_ = false; // The header is written.
    bool ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_; // Last, since it starts using the other members at once.
};

Dump::Dump(const std::string &path, Mode mode, const output::Guard &guard)
    : worker_(std::make_unique<Worker>(path, mode, guard)) {}

Dump::Dump(const std::string &path, Mode mode, const Log &log)
    : Dump(path, mode, output::Guard::for_dump(log)) {}

// A forked child would wait for ever for a thread that it does not have.
Dump::~Dump() {
    if (!home_.is_here())
        std::ignore = worker_.release();
}

void Dump::write(const bw_field &field) {
    if (field.memory == BW_MEMORY_CUDA)
        throw Error(BW_ERROR_ARGUMENT, "a dump takes fields in host memory, not on the device");
    home_.require("dump");
    worker_->push(field);
}

void Dump::flush() {
    home_.require("dump");
    worker_->flush();
}

void Dump::close() {
    home_.require("dump");
    worker_->finish();
}

} // namespace bw::me
