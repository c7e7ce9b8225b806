// What every command that works through a clip does around its engine.
#pragma once

#include "cli/output/video_writer.hpp"
#include "cli/progress.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bw::cli {

class ClipRun {
public:
    // Opens the input and checks the output's name, but writes nothing.
    // `to_paint` reads photos exactly, and keeps fields as rows: see Reader::Settings.
    ClipRun(const std::string &input, const OutputSettings &output, bool to_paint = false);

    // For the command's other outputs.
    [[nodiscard]] const blockwarp::Guard &guard() const { return guard_; }
    [[nodiscard]] bool writes_video() const { return plan_.has_value(); }
    [[nodiscard]] double seconds(const AVFrame &frame) const { return reader_.seconds(frame); }
    [[nodiscard]] double end_seconds(const AVFrame &frame) const {
        return reader_.seconds(av_sat_add64(frame.pts, video::duration_of(frame)));
    }

    // Creates the output and starts the clock.
    void start();
    // Runs `work`, which ends early if an interruptible() engine abandons a frame.
    void until_stopped(const std::function<void()> &work);
    // Null at the end of the input, or once the user has asked to stop.
    video::Frame read();
    // Counts the frame shown at `time`, and writes it if there is an output.
    void deliver(video::Frame frame, double time);
    // Closes the output. Returns whether the whole input was read.
    bool finish();
    // Prints the run's last line, which ends with `findings`.
    void summarise(std::string_view findings) const;

private:
    [[nodiscard]] std::int64_t frames_done() const { return progress_.frames(); }
    void report_losses() const;

    std::string input_;
    std::vector<std::string> input_files_;
    std::optional<OutputPlan> plan_;
    video::Reader reader_;
    blockwarp::Guard guard_;
    std::unique_ptr<VideoWriter> writer_;
    Progress progress_{std::nullopt};
    bool stopped_ = false;
};

} // namespace bw::cli
