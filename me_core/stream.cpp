#include "me_core/stream.hpp"

#include "base/fail.hpp"

namespace bw::me {
namespace {

std::size_t references_unless(const Settings &settings, Direction other_way) {
    return settings.direction == other_way ? 0 : settings.references;
}

} // namespace

Stream::Stream(Engine &engine, Log log)
    : engine_(engine),
      log_(std::move(log)),
      earlier_wanted_(references_unless(engine.settings(), Direction::next)),
      later_wanted_(references_unless(engine.settings(), Direction::previous)),
      pipeline_(engine.pool(), engine.settings().device.async_depth) {}

void Stream::resume(int64_t first_frame) {
    if (started_)
        fail(BW_ERROR_ARGUMENT, "a stream can be resumed only before its first frame");
    if (first_frame < 0)
        fail(BW_ERROR_ARGUMENT, "first_frame={}: must be 0 or more", first_frame);
    next_number_ = first_frame;
    resumed_ = true;
}

void Stream::start() {
    if (!started_ && !engine_.settings().dump.empty())
        dump_ = std::make_unique<Dump>(engine_.settings().dump,
                                       resumed_ ? Dump::Mode::resume : Dump::Mode::replace, log_);
    started_ = true;
}

template <class Step>
auto Stream::vital(const Step &step) {
    if (failure_)
        std::rethrow_exception(failure_);
    try {
        return step();
    } catch (...) {
        failure_ = std::current_exception();
        throw;
    }
}

// As a new engine that resumes this one's work.
void Stream::begin_again() {
    earlier_.clear();
    vital([&] { close_dump(); });
    started_ = false;
    resumed_ = true;
}

bool Stream::send(const Image &image, double time) {
    if (!failure_ && end_.lift(is_empty()))
        begin_again();
    start();
    vital([&] { submit_what_is_ready(); });
    if (pipeline_.full())
        return false;
    waiting_.push_back({engine_.prepare(image), next_number_, time});
    ++next_number_;
    vital([&] { submit_what_is_ready(); });
    return true;
}

void Stream::end() {
    start();
    vital([&] { end_.set(); });
}

std::unique_ptr<Field> Stream::receive() {
    return vital([&] { return next_field(); });
}

std::unique_ptr<Field> Stream::next_field() {
    submit_what_is_ready();
    if (is_drained()) {
        earlier_.clear();
        close_dump();
        return nullptr;
    }
    if (!end_.is_set() && !pipeline_.full() && !pipeline_.ready())
        return nullptr;
    std::unique_ptr<Field> field = pipeline_.collect();
    read_results(*field);
    if (dump_) {
        dump_->write(*field);
        // A host that stops early, as ffmpeg -frames:v does, would not hear of a later failure.
        if (engine_.settings().device.async_depth == 1)
            dump_->flush();
    }
    return field;
}

void Stream::close_dump() {
    const std::unique_ptr<Dump> dump = std::move(dump_);
    if (dump && !failure_) // Otherwise its destructor abandons it.
        dump->close();
}

void Stream::submit_what_is_ready() {
    while (!pipeline_.full() && waiting_.size() > (end_.is_set() ? 0 : later_wanted_)) {
        const Frame &frame = waiting_.front();
        pipeline_.submit([&](Batch &batch) {
            std::unique_ptr<Field> field =
                queue_search(batch, engine_.settings(), search_for_next());
            field->frame = frame.number;
            field->time = frame.time;
            return field;
        });
        earlier_.push_front(frame);
        waiting_.pop_front();
        if (earlier_.size() > earlier_wanted_)
            earlier_.pop_back();
    }
}

// A change of size ends the references in its direction, even if the old size comes back.
Search Stream::search_for_next() const {
    Search search{.current = waiting_.front().picture,
                  .summary_direction = earlier_wanted_ > 0 ? -1 : 1,
                  .all_pus = engine_.settings().all_pus};
    const auto add = [&](auto frame, auto end, std::size_t wanted) {
        for (; frame != end && wanted > 0 && frame->picture->is_comparable_with(*search.current);
             ++frame, --wanted)
            search.references.push_back(
                {frame->picture, static_cast<int>(frame->number - waiting_.front().number)});
    };
    add(earlier_.begin(), earlier_.end(), earlier_wanted_);
    add(waiting_.begin() + 1, waiting_.end(), later_wanted_);
    return search;
}

} // namespace bw::me
