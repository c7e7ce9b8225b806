// Hands fields from a dump's user to the thread that formats and writes them.
#include "report/dump/dump.hpp"

#include "base/error.hpp"
#include "base/portable.h"
#include "report/dump/writer.hpp"

#include <oneapi/tbb/concurrent_queue.h>

#include <array>
#include <atomic>
#include <csignal>
#include <exception>
#include <optional>
#include <thread>
#include <tuple>
#include <vector>

namespace bw::report {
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
        : writer_(target_.open(path, mode == Mode::resume, guard)),
          takes_dense_flow_(dense_step(dump_format(path)) > 0),
          thread_([this] { run(); }) {}
    ~Worker() { abandon(); }

    void push(const FieldView &field) {
        report_failure();
        if (!thread_.joinable())
            throw Error(BW_ERROR_ARGUMENT, "the dump is closed");
        Slot *slot = nullptr;
        empty_.pop(slot);
        try {
            slot->copy(field, takes_dense_flow_);
        } catch (...) {
            empty_.push(slot);
            throw;
        }
        filled_.push(slot);
        report_failure();
    }

    // All is written once every slot is back.
    void flush() {
        std::array<Slot *, kQueueDepth> slots{};
        for (Slot *&slot : slots)
            empty_.pop(slot);
        for (Slot *slot : slots)
            empty_.push(slot);
        report_failure();
    }

    void finish() {
        join();
        report_failure();
        target_.publish();
    }

private:
    // A slot keeps its capacity, so the steady state allocates no blocks.
    struct Slot {
        FieldView field{};
        std::vector<bw_block> blocks;
        std::array<std::vector<float>, 2> dense;

        void copy(const FieldView &source, bool with_dense_flow) {
            field = source;
            blocks.assign(source.blocks, source.blocks + source.block_count);
            field.blocks = blocks.data();
            const std::size_t floats = std::size_t{2} * divide_up(source.width, source.dense_step) *
                                       divide_up(source.height, source.dense_step);
            for (std::size_t side = 0; side < 2; ++side) {
                const bool is_kept = with_dense_flow && source.dense[side];
                if (is_kept)
                    dense[side].assign(source.dense[side], source.dense[side] + floats);
                field.dense[side] = is_kept ? dense[side].data() : nullptr;
            }
        }
    };

    void join() {
        if (!thread_.joinable())
            return;
        filled_.push(nullptr);
        thread_.join();
    }

    void abandon() {
        join();
        target_.abandon(has_frames_);
    }

    // Lets go of the files at once, so that another dump may take their name.
    void report_failure() {
        if (!has_failed_)
            return;
        abandon();
        std::rethrow_exception(failure_);
    }

    // After a failure the thread writes nothing more, but still hands slots back.
    template <class Step>
    void attempt(const Step &step) {
        try {
            if (writer_)
                step();
        } catch (...) {
            writer_.reset(); // Closes a pipe.
            failure_ = std::current_exception();
            has_failed_ = true;
        }
    }

    void run() {
        block_write_signals();
        attempt([&] { writer_->begin(); });
        for (Slot &slot : slots_)
            empty_.push(&slot);
        for (Slot *slot = nullptr; filled_.pop(slot), slot; empty_.push(slot))
            attempt([&] {
                writer_->write(slot->field);
                has_frames_ = true;
            });
        attempt([&] { writer_->end(); });
        writer_.reset();
    }

    Target target_;
    std::unique_ptr<Writer> writer_;
    bool takes_dense_flow_;
    std::array<Slot, kQueueDepth> slots_;
    tbb::concurrent_bounded_queue<Slot *> empty_, filled_; // A null slot ends the thread.
    bool has_frames_ = false;
    std::exception_ptr failure_;
    std::atomic<bool> has_failed_ = false;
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

void Dump::write(const FieldView &field) {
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

} // namespace bw::report
