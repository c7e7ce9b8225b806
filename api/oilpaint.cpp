// The C API of oil paint.
#include "api/boundary.hpp"
#include "api/devices.hpp"
#include "painterly/engine.hpp"
#include "painterly/filter.hpp"

#include <blockwarp/oilpaint.h>

using namespace bw;
using namespace bw::api;

struct bw_oilpaint : EngineHandle {
    bw_oilpaint(const OptionValues &values, const bw_host &host)
        : EngineHandle(read_device_options(values), host, filter_trial(paint::kFilter)),
          engine(values, device.pool) {}

    paint::Engine engine;
};

bw_status bw_oilpaint_create(const char *options, const bw_host *host, bw_oilpaint **paint) {
    return guarded([&] {
        bw_oilpaint *&created = result(paint, "paint");
        created = new bw_oilpaint({paint::option_table(), options ? options : ""}, read_host(host));
    });
}

void bw_oilpaint_destroy(bw_oilpaint *paint) {
    destroy_at_home(paint, &bw_oilpaint::tenancy);
}

const bw_device *bw_oilpaint_device(const bw_oilpaint *paint) {
    return paint ? &paint->device : nullptr;
}

bw_status bw_oilpaint_adjust(bw_oilpaint *paint, const char *options) {
    return in_turn(paint, "paint", [&] { paint->engine.adjust(options ? options : ""); });
}

bw_status bw_oilpaint_paint(bw_oilpaint *paint, const bw_image *source, const bw_image *target) {
    return in_turn(paint, "paint", [&] {
        const Image from = read_image(source, "source");
        paint->engine.paint(from, read_image(target, "target"));
    });
}

bw_status bw_oilpaint_send(bw_oilpaint *paint, const bw_image *source, const bw_image *target) {
    return in_turn(paint, "paint", [&] {
        if (!source && !target) {
            paint->engine.end();
            return BW_OK;
        }
        const Image from = read_image(source, "source");
        return paint->engine.send(from, read_image(target, "target")) ? BW_OK : BW_AGAIN;
    });
}

bw_status bw_oilpaint_receive(bw_oilpaint *paint) {
    return in_turn(paint, "paint", [&] {
        if (paint->engine.receive())
            return BW_OK;
        return paint->engine.is_drained() ? BW_END : BW_AGAIN;
    });
}
