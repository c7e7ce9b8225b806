// Ties the reader, the writer and the progress line together.
#include "cli/clip_run.hpp"

#include "cli/console.hpp"
#include "cli/output/overwrite_guard.hpp"
#include "cli/usage_error.hpp"
#include "cli/video/input_name.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace bw::cli {
namespace {

video::Reader open_input(const std::string &name, bool to_filter) {
    if (name == "-" && isatty(STDIN_FILENO))
        throw UsageError("the input - is a terminal; pipe y4m into it");
    return {name,
            {.interrupt = {[](void *) { return interrupted() ? 1 : 0; }, nullptr},
             .exact_photos = to_filter,
             .fields_as_rows = to_filter}};
}

} // namespace

ClipRun::ClipRun(const std::string &input, const OutputSettings &output, bool to_filter)
    : input_(input == "-" ? "the standard input" : input),
      input_files_(video::files_of_input(input)),
      plan_(output.path.empty() ? std::nullopt : std::optional(OutputPlan(output))),
      reader_(open_input(input, to_filter)),
      guard_(make_guard(video::files_read_by(input), output.overwrite)) {
    if (plan_)
        plan_->check(guard_);
}

void ClipRun::start(std::optional<AVRational> frame_rate) {
    if (plan_) {
        plan_->timing = frame_rate ? Timing{av_inv_q(*frame_rate), *frame_rate}
                                   : Timing{reader_.time_base(), reader_.frame_rate()};
        writer_ = open_writer(*plan_, guard_, reader_);
    }
    progress_.emplace(reader_.input().duration());
}

video::Frame ClipRun::read() {
    video::Frame frame = interrupted() ? nullptr : reader_.read();
    stopped_ = interrupted();
    frames_read_ += frame ? 1 : 0;
    return stopped_ ? nullptr : std::move(frame);
}

void ClipRun::deliver(video::Frame frame, double time) {
    if (writer_)
        writer_->write(reader_.upright(std::move(frame)));
    progress_->advance(time);
}

bool ClipRun::finish() {
    if (!stopped_)
        report_losses();
    if (writer_)
        writer_->finish(stopped_ ? VideoWriter::Ending::interrupted : VideoWriter::Ending::whole);
    return !stopped_;
}

void ClipRun::summarise(std::string_view findings) {
    say(BW_LOG_INFO, fmt::format("{}{} {}", stopped_ ? "interrupted after " : "",
                                 progress_->summary(), findings));
}

void ClipRun::report_losses() const {
    if (reader_.damaged()) {
        if (frames_read_ == 0)
            throw std::runtime_error(
                fmt::format("cannot read {}: no frame of it is whole", input_));
        say(BW_LOG_WARNING, fmt::format("{} is truncated or damaged; {} could be read", input_,
                                        counted(frames_read_, "frame")));
    } else if (std::ssize(input_files_) > std::max<std::int64_t>(frames_read_, 1)) {
        say(BW_LOG_WARNING,
            fmt::format("the numbers of {} have a gap, so reading stopped before {}", input_,
                        input_files_[frames_read_]));
    }
}

} // namespace bw::cli
