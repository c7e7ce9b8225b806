// Feeds a clip to the oil paint engine, which paints each frame in place. A picture is a clip of
// one frame.
#include "cli/oilpaint_command.hpp"

#include "cli/clip_run.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <deque>

namespace bw::cli {

void run_oilpaint(const ClipSettings &settings) {
    if (settings.output.path.empty())
        throw UsageError("-o is required: it names the painting (see --help)");
    const std::string checked = checked_string(BW_ENGINE_OILPAINT, settings.options);
    ClipRun run(settings.input, settings.output, /*to_paint=*/true);

    std::deque<video::Frame> in_flight; // Outlives the engine, which writes to these.
    const bw_host host = interruptible(console_host());
    const blockwarp::OilPainter engine(checked, &host);
    const auto receive = [&] {
        for (; engine.receive(); in_flight.pop_front()) {
            const double time = run.seconds(*in_flight.front());
            run.deliver(std::move(in_flight.front()), time);
        }
    };

    run.start();
    run.until_stopped([&] {
        while (video::Frame frame = run.read()) {
            // The decoder may still predict from these pixels.
            video::check(av_frame_make_writable(frame.get()), "cannot copy a frame");
            const bw_image image = video::image_of(*in_flight.emplace_back(std::move(frame)));
            engine.send(image, image);
            receive();
        }
        engine.end_stream();
        receive();
    });
    run.finish();
    run.summarise(fmt::format("on {}", engine.device_info().name));
}

} // namespace bw::cli
