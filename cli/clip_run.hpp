// What every command that works through a clip does around its engine.
#pragma once

#include "cli/interrupt.hpp"
#include "cli/output/video_writer.hpp"
#include "cli/progress.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bw::cli {

class ClipRun {
public:
    // Opens the input and checks the output's name, but writes nothing.
    // `to_filter` reads photos exactly, and keeps fields as rows: see Reader::Settings.
    ClipRun(const std::string &input, const OutputSettings &output, bool to_filter = false);

    // For the command's other outputs.
    [[nodiscard]] const blockwarp::Guard &guard() const { return guard_; }
    [[nodiscard]] bool writes_video() const { return plan_.has_value(); }
    [[nodiscard]] const video::Reader &reader() const { return reader_; }

    // Creates the output and starts the clock. With a `frame_rate`, the output has that rate, and
    // the times of its frames count in frames. Otherwise they are in the input's time base.
    void start(std::optional<AVRational> frame_rate = std::nullopt);

    // Runs the whole clip through an engine's stream, or as much as the user waits for. `send`
    // gives a frame to the engine, and `take` is called with each result.
    template <class Engine, class Send, class Take>
    void feed(const Engine &engine, const Send &send, const Take &take) {
        const auto receive = [&] {
            while (auto result = engine.receive())
                take(std::move(result));
        };
        const bool finished = until_interrupted([&] {
            while (video::Frame frame = read()) {
                send(std::move(frame));
                receive();
            }
            engine.end_stream();
            receive();
        });
        stopped_ |= !finished;
    }

    // Counts the frame shown at `time`, and writes it if there is an output.
    void deliver(video::Frame frame, double time);
    // Closes the output. Returns whether the whole input was read.
    bool finish();
    // Prints the run's last line, which ends with `findings`.
    void summarise(std::string_view findings);

private:
    // Null at the end of the input, or once the user has asked to stop.
    video::Frame read();
    void report_losses() const;

    std::string input_;
    std::vector<std::string> input_files_;
    std::optional<OutputPlan> plan_;
    video::Reader reader_;
    blockwarp::Guard guard_;
    std::unique_ptr<VideoWriter> writer_;
    std::optional<Progress> progress_{std::in_place, std::nullopt}; // start() replaces it.
    std::int64_t frames_read_ = 0;
    bool stopped_ = false;
};

} // namespace bw::cli
