// Feeds a clip to the motion engine, which writes the dump itself, as it does for the filter.
#include "cli/me_command.hpp"

#include "cli/clip_run.hpp"
#include "cli/console.hpp"
#include "cli/output/partial_file.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <deque>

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
    const bool paints = options.contains("draw") || options.contains("show");
    if (writes_video && !paints)
        options["draw"] = "arrows";
    if (!writes_video && paints)
        say(BW_LOG_WARNING, "--draw and --show do nothing without -o");
    return options;
}

// Checks the dump's name and points `options` at its working name. The library renames .flo files
// by itself, one at a time.
std::unique_ptr<PartialFile> claim_dump(EngineOptions &options, const OverwriteGuard &guard) {
    const auto dump = options.find("dump");
    if (dump == options.end() || dump->second.empty())
        return nullptr;
    std::string &path = dump->second;
    if (av_match_ext(path.c_str(), "flo")) {
        guard.check(video::FilePattern(path));
        return nullptr;
    }
    guard.check(path);
    auto file = std::make_unique<PartialFile>(path);
    path = file->working_path();
    return file;
}

Findings estimate(const blockwarp::MotionEstimator &engine, ClipRun &run) {
    Findings findings;
    std::deque<video::Frame> awaiting_fields;
    const auto receive = [&] {
        while (const std::optional<blockwarp::Field> field = engine.receive()) {
            video::Frame frame = std::move(awaiting_fields.front());
            awaiting_fields.pop_front();
            if (frame) {
                // The decoder may still predict from these pixels.
                video::check(av_frame_make_writable(frame.get()), "cannot copy a frame");
                engine.draw(*field, video::image_of(*frame));
            }
            findings.add(*field->get());
            run.deliver(std::move(frame), field->get()->time);
        }
    };

    while (video::Frame frame = run.read()) {
        engine.send(video::image_of(*frame), run.seconds(*frame));
        awaiting_fields.push_back(run.writes_video() ? std::move(frame) : nullptr);
        receive();
    }
    engine.end_stream();
    receive();
    return findings;
}

} // namespace

void run_me(const ClipSettings &settings) {
    EngineOptions options = with_overlay_default(settings.options, !settings.output.path.empty());
    checked_string(BW_ENGINE_ME, options);
    ClipRun run(settings.input, settings.output);
    const std::unique_ptr<PartialFile> dump = claim_dump(options, run.guard());
    const auto keep_dump = [&] {
        if (dump && run.frames_done() > 0)
            dump->keep();
    };

    const bw_host host = console_host();
    const blockwarp::MotionEstimator engine(checked_string(BW_ENGINE_ME, options), &host);
    run.start();
    try {
        if (dump)
            dump->lend();
        const Findings findings = estimate(engine, run);
        if (dump)
            dump->take_back();
        if (!run.finish())
            keep_dump();
        else if (dump)
            dump->commit();
        run.summarise(fmt::format("on {}: {}", engine.device_info().name, findings.text()));
    } catch (...) {
        keep_dump();
        throw;
    }
}

} // namespace bw::cli
