#include "runtime/filter/engine.hpp"

#include "base/fail.hpp"
#include "runtime/device_options.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>

namespace bw {

Timing timing_of(const Filter &filter) {
    Timing timing = filter.timing();
    if (timing.rate.num != 0)
        timing.reach.later = std::max(timing.reach.later, 1);
    return timing;
}

FilterEngine::FilterEngine(const FilterType &type, OptionValues values,
                           std::shared_ptr<BufferPool> pool)
    : type_(type),
      values_(std::move(values)),
      filter_(type.make(values_)),
      timing_(timing_of(*filter_)),
      clock_(timing_.rate.num ? std::optional(ResultClock(timing_.rate)) : std::nullopt),
      depth_(read_device_options(values_).async_depth),
      pool_(std::move(pool)),
      uploads_(pool_->device().make_queue()),
      window_(timing_.reach),
      pipeline_(pool_, depth_) {}

void FilterEngine::adjust(std::string_view options) {
    OptionValues values = values_.adjusted(options);
    filter_ = type_.make(values);
    values_ = std::move(values);
}

bool FilterEngine::keeps_frames() const {
    return timing_.reach.earlier > 0 || timing_.reach.later > 0;
}

Frame FilterEngine::describe(const FilterInput &input, int64_t number) const {
    Frame frame{.number = number,
                .pts = input.frame.pts,
                .duration = input.frame.duration,
                .time_base = input.frame.time_base,
                .original = input.image,
                .cache = std::make_shared<Cache>(),
                .filter = filter_};
    if (clock_)
        std::ignore = clock_->end_of(frame);
    return frame;
}

// The CPU does its work at once, so it need not copy a frame that no window keeps.
void FilterEngine::upload(Frame &frame) {
    Batch batch = batch_for(frame.original, pool_, uploads_);
    const Image image = batch.device().is_host() && !keeps_frames()
                            ? frame.original
                            : copy_to_device(batch, frame.original, Planes::all);
    batch.seal();
    const auto pixels = std::make_shared<Pixels>(Pixels{std::move(batch), image});
    frame.pixels = pixels;

    // A window may hold dozens of frames, but only the uploads in flight need their pinned copies.
    if (frame.original.memory() == BW_MEMORY_HOST)
        staged_.push_back(pixels);
    for (; std::ssize(staged_) > depth_; staged_.pop_front())
        if (const std::shared_ptr<Pixels> oldest = staged_.front().lock())
            oldest->upload.release_staging();
}

void FilterEngine::check_order(const Frame &before, const Frame &after) const {
    if (clock_ && clock_->start_of(after) <= clock_->start_of(before))
        fail(BW_ERROR_ARGUMENT,
             "pts={} follows pts={}: a filter that sets the rate needs times that rise", after.pts,
             before.pts);
}

// When the first of these frames stops being shown.
ResultClock::Position FilterEngine::end_of(std::span<const Frame> from_current,
                                           Position last_span) const {
    if (!clock_)
        return 0;
    if (from_current.size() > 1)
        return clock_->start_of(from_current[1]);
    const Frame &last = from_current[0];
    if (last.duration > 0)
        return clock_->end_of(last);
    return clock_->start_of(last) + (last_span > 0 ? last_span : ResultClock::of_result(1));
}

// `number` and `end` matter only if the filter sets the rate.
std::unique_ptr<Result> FilterEngine::queue_result(Batch &batch, const Filter &filter,
                                                   const Window<Frame> &frames, int64_t number,
                                                   Position end) const {
    auto result =
        std::make_unique<Result>(pool_, batch, frames[0], filter.measures(frames[0].original));
    int phase = 0;
    if (clock_) {
        phase = ResultClock::phase(number, clock_->start_of(frames[0]), end);
        result->pts = number;
        result->duration = 1;
        result->time_base = {timing_.rate.den, timing_.rate.num};
    }
    // A pinned frame is free again with the first result that depends on it, read or not.
    batch.follow(frames[frames.last()].pixels->upload);
    filter.queue(batch, frames, phase, result->target());
    result->queue_download(batch);
    return result;
}

// In order ---------------------------------------------------------------------------------------

bool FilterEngine::send(const FilterInput &input) {
    if (!failure_.is_set() && end_.lift(is_empty())) {
        window_.clear();
        last_span_ = 0;
    }
    failure_.run([&] { submit_what_is_ready(); });
    if (pipeline_.full())
        return false;
    Frame frame = describe(input, frames_sent_);
    if (!window_.is_done())
        check_order(window_.waiting().back(), frame);
    upload(frame);
    window_.push(std::move(frame));
    ++frames_sent_;
    failure_.run([&] { submit_what_is_ready(); });
    return true;
}

void FilterEngine::end() {
    failure_.run([&] { end_.set(); });
}

void FilterEngine::wait() {
    failure_.run([&] {
        submit_what_is_ready();
        pipeline_.wait();
    });
}

std::unique_ptr<Result> FilterEngine::receive() {
    return failure_.run([&]() -> std::unique_ptr<Result> {
        submit_what_is_ready();
        if (is_drained())
            window_.clear();
        if (!pipeline_.is_due(end_.is_set()))
            return nullptr;
        std::unique_ptr<Result> result = pipeline_.collect();
        result->read_measures();
        return result;
    });
}

void FilterEngine::submit_what_is_ready() {
    while (window_.is_ready(end_.is_set())) {
        const Window<Frame> frames = window_.window();
        const Position start = clock_ ? clock_->start_of(frames[0]) : 0;
        const Position end = end_of(window_.waiting(), last_span_);
        const int64_t first = ResultClock::result_from(start);
        const int64_t count = clock_ ? ResultClock::result_from(end) - first : 1;
        for (; results_of_current_ < count; ++results_of_current_) {
            if (pipeline_.full())
                return;
            pipeline_.submit([&](Batch &batch) {
                return queue_result(batch, *frames[0].filter, frames, first + results_of_current_,
                                    end);
            });
        }
        last_span_ = end - start;
        advance();
    }
}

void FilterEngine::advance() {
    results_of_current_ = 0;
    window_.advance();
    if (const std::span passed = window_.passed(); std::ssize(passed) > timing_.earlier_pictures)
        passed[passed.size() - 1 - timing_.earlier_pictures].pixels.reset();
}

// In any order -----------------------------------------------------------------------------------

std::pair<int64_t, int64_t> FilterEngine::needs(int64_t number, bw_rational source_rate) const {
    const int64_t source = clock_ ? clock_->source_of(number, source_rate) : number;
    // A last frame of unknown duration lasts as long as the one before it.
    return {source - std::max(timing_.reach.earlier, clock_ ? 1 : 0), source + timing_.reach.later};
}

Pending<std::unique_ptr<Result>> FilterEngine::render(int64_t number,
                                                      std::span<const FilterInput> inputs) {
    std::vector<Frame> frames;
    for (const FilterInput &input : inputs) {
        Frame frame = describe(input, input.frame.source);
        if (!frames.empty()) {
            if (frame.number - 1 != frames.back().number)
                fail(BW_ERROR_ARGUMENT,
                     "frame {} follows frame {}: give them in order, with no gap", frame.number,
                     frames.back().number);
            check_order(frames.back(), frame);
        }
        frames.push_back(std::move(frame));
    }
    const auto has_begun = [&](const Frame &frame) {
        return clock_ ? clock_->start_of(frame) <= ResultClock::of_result(number)
                      : frame.number <= number;
    };
    const int current = static_cast<int>(std::ranges::count_if(frames, has_begun)) - 1;
    const auto span_before = [&] {
        return clock_ && current > 0
                   ? clock_->start_of(frames[current]) - clock_->start_of(frames[current - 1])
                   : 0;
    };
    const Position end =
        current < 0 ? 0 : end_of(std::span(frames).subspan(current), span_before());
    if (current < 0 ||
        (clock_ ? ResultClock::of_result(number) >= end : frames[current].number != number))
        fail(BW_ERROR_ARGUMENT, "result {} falls on none of the {} frames given", number,
             frames.size());

    // Threads that ask in parallel are a few results apart.
    std::erase_if(near_last_render_, [&](const auto &kept) {
        return kept.first < frames.front().number - depth_ ||
               kept.first - depth_ > frames.back().number;
    });
    for (Frame &frame : frames) {
        const auto kept = near_last_render_.find(frame.number);
        if (kept != near_last_render_.end() && kept->second.is_like(frame)) {
            frame.pixels = kept->second.pixels;
            frame.cache = kept->second.cache;
        } else {
            upload(frame);
            if (keeps_frames())
                near_last_render_.insert_or_assign(frame.number, frame);
        }
    }
    return pipeline_.start([&](Batch &batch) {
        // The caller may change its frames once the result is done, read or not.
        for (const Frame &frame : frames)
            batch.follow(frame.pixels->upload);
        return queue_result(batch, *filter_, {frames, current, timing_.reach}, number, end);
    });
}

} // namespace bw
