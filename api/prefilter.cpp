// The C API of the temporal filter for encoders.
#include "api/boundary.hpp"
#include "api/motion.hpp"

#include <blockwarp/prefilter.h>

using namespace bw;
using namespace bw::api;

struct bw_source {
    Frame frame;
    std::weak_ptr<const temporal::Prefilter> keeper;
    HomeProcess home;
};

namespace {

static_assert(BW_PREFILTER_RADIUS == temporal::kPrefilterRadius);

std::vector<Frame> read_frames(const bw_me &me, const bw_prefilter &given, const Image &target) {
    within(given.source_count, 1, 2 * BW_PREFILTER_RADIUS + 1, "prefilter->source_count");
    within(given.current, 0, given.source_count - 1, "prefilter->current");
    std::vector<Frame> frames;
    for (const bw_source *source :
         std::span(&required(given.sources, "prefilter->sources"), given.source_count)) {
        if (required(source, "a source").keeper.lock() != me.prefilter)
            fail(BW_ERROR_ARGUMENT, "a source was kept by another engine");
        if (!source->frame.original.has_layout_of(target))
            fail(BW_ERROR_ARGUMENT, "the target is {}, but a source is {}", target.describe(),
                 source->frame.original.describe());
        frames.push_back(source->frame);
    }
    return frames;
}

// Alpha is no concern of the filter's.
Image read_colours(const bw_image *image, const char *name) {
    bw_image view = read_image(image, name).view();
    view.alpha = {};
    view.planes[Image::kAlpha] = nullptr;
    const Image colours(view);
    if (colours.is_rgb())
        fail(BW_ERROR_ARGUMENT, "{} is {}: the filter takes YUV or gray", name, colours.describe());
    return colours;
}

} // namespace

bw_status bw_me_keep_source(bw_me *me, const bw_image *image, bw_source **source) {
    return in_turn(me, "me", [&] {
        bw_source *&created = result(source, "source");
        const Image colours = read_colours(image, "image");
        me->try_once(prefilter_trial());
        created = new bw_source{me->prefilter->keep(colours), me->prefilter};
    });
}

void bw_source_destroy(bw_source *source) {
    destroy_at_home(source, &bw_source::home);
}

bw_status bw_me_prefilter(bw_me *me, const bw_prefilter *prefilter, const bw_image *target) {
    return guarded([&] {
        const Tenancy::Call call(required(me, "me").tenancy);
        const bw_prefilter given = read_struct(prefilter, "prefilter");
        const Image colours = read_colours(target, "target");
        if (!(given.strength >= 0 && given.strength <= BW_MAX_PREFILTER_STRENGTH))
            fail(BW_ERROR_ARGUMENT, "prefilter->strength={}: must be 0 to {}", given.strength,
                 BW_MAX_PREFILTER_STRENGTH);
        const std::vector<Frame> frames = read_frames(*me, given, colours);
        me->prefilter->filter({.frames = frames,
                               .current = given.current,
                               .type = static_cast<temporal::PictureType>(within(
                                   given.type, BW_PICTURE_I, BW_PICTURE_B, "prefilter->type")),
                               .spacing = within(given.spacing, 1, INT_MAX, "prefilter->spacing"),
                               .qp = within(given.qp, 0, me::kQps - 1, "prefilter->qp"),
                               .strength = given.strength},
                              colours);
    });
}
