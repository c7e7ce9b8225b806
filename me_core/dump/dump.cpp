// The bounded queue between a dump's user and the thread that formats and writes.
#include "me_core/dump/dump.hpp"

#include "base/error.hpp"
#include "me_core/dump/writer.hpp"

#include <array>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace bw::me {
namespace {

// Enough to ride out a slow write; a longer queue would only hold more memory.
constexpr std::size_t kQueueDepth = 4;

std::unique_ptr<Writer> make_writer(const std::string &path, Dump::Mode mode) {
    switch (dump_format(path)) {
    case DumpFormat::csv:
        return make_csv_writer(path, mode);
    case DumpFormat::jsonl:
        return make_jsonl_writer(path, mode);
    case DumpFormat::npy:
        return make_npy_writer(path, mode);
    case DumpFormat::flo:
        return make_flo_writer(path, mode);
    }
    throw Error(BW_ERROR_INTERNAL, "a dump format has no writer");
}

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
    explicit Worker(std::unique_ptr<Writer> writer)
        : writer_(std::move(writer)), thread_([this] { run(); }) {}
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;
    ~Worker() { join(); }

    void push(const bw_field &field) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return failure_ || pushed_ - written_ < kQueueDepth; });
        if (failure_)
            std::rethrow_exception(failure_);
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
        changed_.wait(lock, [this] { return failure_ || written_ == pushed_; });
        if (failure_)
            std::rethrow_exception(failure_);
    }

    void finish() {
        join();
        if (failure_)
            std::rethrow_exception(failure_);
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

    void run() {
        block_write_signals();
        try {
            // Freed here, so that the file is let go of even after a failure.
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

    std::unique_ptr<Writer> writer_;
    // A ring: slots from written_ up to pushed_ are the thread's, and the rest are the user's.
    std::array<Slot, kQueueDepth> slots_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t pushed_ = 0;
    std::size_t written_ = 0;
    bool ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_; // Last, since it starts using the other members at once.
};

Dump::Dump(const std::string &path, Mode mode)
    : worker_(std::make_unique<Worker>(make_writer(path, mode))) {}

Dump::~Dump() = default;

void Dump::write(const bw_field &field) {
    if (field.memory == BW_MEMORY_CUDA)
        throw Error(BW_ERROR_ARGUMENT, "a dump takes fields in host memory, not on the device");
    worker_->push(field);
}

void Dump::flush() {
    worker_->flush();
}

void Dump::close() {
    worker_->finish();
}

} // namespace bw::me
