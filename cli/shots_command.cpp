// Feeds a clip to the motion engine for its scene cuts alone, and prints each shot as it ends.
#include "cli/commands.hpp"

#include "cli/clip_run.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>

namespace bw::cli {
namespace {

class ShotTable {
public:
    ShotTable() { write_output("shot,first_frame,last_frame,start,end\n"); }

    // The next frame is shown from `start` to `end` seconds.
    void add(double start, double end, bool cut) {
        if (cut)
            print_shot(start);
        if (first_frame_ == frames_)
            start_ = start;
        end_ = end;
        ++frames_;
    }

    void finish() { print_shot(end_); }
    [[nodiscard]] std::int64_t shots() const { return shots_; }

private:
    void print_shot(double end) {
        if (first_frame_ == frames_)
            return;
        show_status("");
        write_output(fmt::format("{},{},{},{:.6f},{:.6f}\n", shots_++, first_frame_, frames_ - 1,
                                 start_, end));
        first_frame_ = frames_;
    }

    std::int64_t shots_ = 0, frames_ = 0, first_frame_ = 0;
    double start_ = 0, end_ = 0;
};

// A stream compares only frames of one size and depth. But video calls and adaptive streams
// change those within a shot, so such a pair is scaled to one size and compared separately.
std::optional<bool> cut_across_formats(const blockwarp::MotionEstimator &engine,
                                       const AVFrame &current, const AVFrame &previous) {
    if (current.width == previous.width && current.height == previous.height &&
        video::image_of(current).bit_depth == video::image_of(previous).bit_depth)
        return std::nullopt;
    const std::string filters = fmt::format("scale={}:{}:out_range=tv,format=yuv420p16",
                                            std::min(current.width, previous.width),
                                            std::min(current.height, previous.height));
    video::FilterGraph graph({1, 1});
    for (const AVFrame *frame : {&current, &previous}) {
        video::Frame copy(video::allocated(av_frame_clone(frame)));
        video::forget_colours(*copy);
        graph.push(std::move(copy), filters);
        graph.flush();
    }
    const video::Frame first = graph.pull();
    const video::Frame second = graph.pull();
    return engine.estimate(video::image_of(*first), video::image_of(*second)).get()->scene_cut != 0;
}

void find_cuts(const blockwarp::MotionEstimator &engine, ClipRun &run, ShotTable &table) {
    struct Sent {
        double end;
        std::optional<bool> cut;
    };
    std::deque<Sent> sent;
    video::Frame previous;
    const auto send = [&](video::Frame frame) {
        const std::int64_t end = av_sat_add64(frame->pts, video::duration_of(*frame));
        sent.push_back({run.reader().seconds(end),
                        previous ? cut_across_formats(engine, *frame, *previous) : std::nullopt});
        engine.send(video::image_of(*frame), run.reader().seconds(*frame));
        previous = std::move(frame);
    };
    run.feed(engine, send, [&](const std::optional<blockwarp::Field> &field) {
        const bw_field &found = *field->get();
        table.add(found.time, sent.front().end, sent.front().cut.value_or(found.scene_cut != 0));
        sent.pop_front();
        run.deliver(nullptr, found.time);
    });
}

} // namespace

void run_shots(const ClipSettings &settings) {
    const std::string checked = checked_string(BW_ENGINE_ME, settings.options);
    ClipRun run(settings.input, {});
    const bw_host host = interruptible(console_host());
    const blockwarp::MotionEstimator engine(BW_ME_CUTS_ONLY ":" + checked, &host);

    run.start();
    ShotTable table;
    find_cuts(engine, run, table);
    if (run.finish()) // Where an interrupted shot ends is not known.
        table.finish();
    run.summarise(
        fmt::format("on {}: {}", engine.device_info().name, counted(table.shots(), "shot")));
}

} // namespace bw::cli
