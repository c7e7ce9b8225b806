// Feeds a clip to the motion engine, and its fields to the dump and the overlay.
#include "cli/commands.hpp"

#include "cli/clip_run.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <deque>
#include <optional>

namespace bw::cli {
namespace {

// Sums up the fields for the run's last line.
class Findings {
public:
    void add(const bw_field &field) {
        compared_ += field.block_count > 0 ? 1 : 0;
        motion_ += field.mean_motion;
        cuts_ += field.scene_cut;
    }

    [[nodiscard]] std::string text() const {
        if (compared_ == 0)
            return "no frame had a reference";
        return fmt::format("mean motion {:.2f} px, {}", motion_ / compared_,
                           counted(cuts_, "scene cut"));
    }

private:
    std::int64_t compared_ = 0;
    std::int64_t cuts_ = 0;
    double motion_ = 0;
};

EngineOptions with_overlay_default(EngineOptions options, bool writes_video) {
    const bool draws = options.contains("draw") || options.contains("show");
    if (writes_video && !draws)
        options["draw"] = "arrows";
    if (!writes_video && draws)
        say(BW_LOG_WARNING, "--draw and --show do nothing without -o");
    return options;
}

Findings estimate(const blockwarp::MotionEstimator &engine, ClipRun &run,
                  std::optional<blockwarp::Dump> &dump) {
    Findings findings;
    std::deque<video::Frame> awaiting_fields;
    const auto send = [&](video::Frame frame) {
        engine.send(video::image_of(*frame), run.reader().seconds(*frame));
        awaiting_fields.push_back(run.writes_video() ? std::move(frame) : nullptr);
    };
    run.feed(engine, send, [&](const std::optional<blockwarp::Field> &field) {
        video::Frame frame = std::move(awaiting_fields.front());
        awaiting_fields.pop_front();
        if (frame) {
            // The decoder may still predict from these pixels.
            video::check(av_frame_make_writable(frame.get()), "cannot copy a frame");
            engine.draw(*field, video::image_of(*frame));
        }
        if (dump)
            dump->write(*field, field->get()->frame, field->get()->time);
        findings.add(*field->get());
        run.deliver(std::move(frame), field->get()->time);
    });
    return findings;
}

} // namespace

void run_me(const ClipSettings &settings) {
    EngineOptions options = with_overlay_default(settings.options, !settings.output.path.empty());
    checked_string(BW_ENGINE_ME, options);
    const auto dump_option = options.extract("dump"); // The command decides when a dump is whole.
    ClipRun run(settings.input, settings.output);
    const bw_host host = interruptible(console_host());
    const blockwarp::MotionEstimator engine(checked_string(BW_ENGINE_ME, options), &host);
    std::optional<blockwarp::Dump> dump;
    if (dump_option && !dump_option.mapped().empty()) {
        engine.expect_dump(dump_option.mapped());
        dump.emplace(run.guard(), dump_option.mapped());
    }

    run.start();
    const Findings findings = estimate(engine, run, dump);
    if (dump)
        dump->flush(); // A dump that fails must not leave a new video.
    const bool whole = run.finish();
    if (dump && whole)
        dump->close();
    else if (dump)
        dump->abandon();
    run.summarise(fmt::format("on {}: {}", engine.device_info().name, findings.text()));
}

} // namespace bw::cli
