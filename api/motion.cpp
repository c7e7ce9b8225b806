// The C API of motion estimation.
#include "api/motion.hpp"

#include "api/boundary.hpp"
#include "report/dump/format.hpp"

using namespace bw;
using namespace bw::api;

namespace {

static_assert(BW_CTU_SIZE == me::kCtuSize && BW_MAX_REFERENCES == me::kMaxReferences);

bw_picture prepare(bw_me &me, const Image &image) {
    return {me.engine.prepare(image), me.overlays.keep_colours(image)};
}

me::Search read_search(const bw_search *pointer, report::ReferenceColours &colours) {
    const bw_search given = read_struct(pointer, "search");
    within(given.reference_count, 1, BW_MAX_REFERENCES, "search->reference_count");
    if (given.result_memory != BW_MEMORY_HOST && given.result_memory != BW_MEMORY_CUDA)
        fail(BW_ERROR_ARGUMENT,
             "search->result_memory={}: must be BW_MEMORY_HOST or BW_MEMORY_CUDA",
             static_cast<int>(given.result_memory));
    within(given.reserved, 0, 0, "search->reserved");
    me::Search search{.current = required(given.current, "search->current").picture,
                      .summary_direction = 1,
                      .all_pus = given.all_pus != 0,
                      .leave_on_device = given.result_memory == BW_MEMORY_CUDA};
    for (int i = 0; i < given.reference_count; ++i) {
        search.references.push_back({required(given.references[i], "a reference").picture,
                                     given.distances[i], given.predictors[i]});
        colours[given.distances[i]] = given.references[i]->colours;
        if (given.distances[i] < 0)
            search.summary_direction = -1;
    }
    return search;
}

} // namespace

bw_me::bw_me(const report::Settings &settings, const bw_host &host)
    : EngineHandle(settings.search.device, host, motion_trial(settings.search)),
      engine(settings.search, device.pool),
      overlays(settings, device.pool),
      stream(engine, overlays, settings.dump, log),
      prefilter(std::make_shared<temporal::Prefilter>(device.pool)) {
    if (settings.draw.flow)
        engine.want_dense_flow(1);
    expect_dump(settings.dump);
}

void bw_me::expect_dump(const std::string &path) {
    if (const int step = path.empty() ? 0 : report::dense_step(report::dump_format(path)))
        engine.want_dense_flow(step);
    if (engine.settings().dense_step > 0)
        try_once(flow_trial());
}

void bw_me::try_once(const Trial &trial) {
    if (device.pool->device().backend() != Backend::opencl)
        return;
    const std::scoped_lock lock(trying);
    if (passed_trials.contains(trial.subject))
        return;
    hold_trial(device.pool->shared_device(), trial, log);
    passed_trials.insert(trial.subject);
}

const char *bw_part_mode_name(int part_mode) {
    const std::string_view name = report::part_mode_name(part_mode);
    return name.empty() ? nullptr : name.data();
}

void bw_field_release(const bw_field *field) {
    if (field && field->self == field)
        destroy_at_home(static_cast<const report::Field *>(field), &report::Field::home);
}

bw_status bw_me_create(const char *options, const bw_host *host, bw_me **me) {
    return guarded([&] {
        bw_me *&created = result(me, "me");
        created = new bw_me(report::read_settings(options ? options : ""), read_host(host));
    });
}

void bw_me_destroy(bw_me *me) {
    if (!me || !me->tenancy.is_here())
        return;
    // A program that gives up at an error has failed, and its dump must replace no older one.
    if (!me->last_send_failed && guarded([&] { me->stream.close_dump(); }) != BW_OK)
        me->log.error(bw_error_message());
    delete me;
}

const bw_device *bw_me_device(const bw_me *me) {
    return me ? &me->device : nullptr;
}

bw_status bw_me_estimate(bw_me *me, const bw_image *current, const bw_image *reference,
                         const bw_field **field) {
    return in_turn(me, "me", [&] {
        const bw_field *&found = result(field, "field");
        me::Search search{.current = me->engine.prepare(read_image(current, "current")),
                          .all_pus = me->engine.settings().all_pus};
        const bw_picture earlier = prepare(*me, read_image(reference, "reference"));
        search.references.push_back({earlier.picture, -1});
        found = new report::Field(me->engine.search(std::move(search)), {{-1, earlier.colours}});
    });
}

bw_status bw_me_draw(bw_me *me, const bw_field *field, const bw_image *canvas) {
    return in_turn(me, "me", [&] {
        if (required(field, "field").self != field)
            fail(BW_ERROR_ARGUMENT, "a field must be drawn as the engine gave it, not as a copy");
        me->overlays.draw(static_cast<const report::Field &>(*field), read_image(canvas, "canvas"));
    });
}

bw_status bw_me_send(bw_me *me, const bw_image *image, double time) {
    return in_turn(me, "me", [&] {
        me->last_send_failed = true;
        bw_status status = BW_OK;
        if (!image)
            me->stream.end();
        else if (!me->stream.send(read_image(image, "image"), time))
            status = BW_AGAIN;
        me->last_send_failed = false;
        return status;
    });
}

bw_status bw_me_wait(bw_me *me) {
    return in_turn(me, "me", [&] { me->stream.wait(); });
}

bw_status bw_me_receive(bw_me *me, const bw_field **field) {
    return in_turn(me, "me", [&] {
        const bw_field *&received = result(field, "field");
        received = me->stream.receive().release();
        if (received)
            return BW_OK;
        return me->stream.is_drained() ? BW_END : BW_AGAIN;
    });
}

bw_status bw_me_expect_dump(bw_me *me, const char *path) {
    return in_turn(me, "me", [&] { me->expect_dump(&required(path, "path")); });
}

bw_status bw_me_resume(bw_me *me, int64_t first_frame) {
    return in_turn(me, "me", [&] { me->stream.resume(first_frame); });
}

bw_status bw_me_prepare(bw_me *me, const bw_image *image, bw_picture **picture) {
    return in_turn(me, "me", [&] {
        bw_picture *&created = result(picture, "picture");
        created = new bw_picture(prepare(*me, read_image(image, "image")));
    });
}

void bw_picture_destroy(bw_picture *picture) {
    destroy_at_home(picture, &bw_picture::home);
}

bw_status bw_me_search(bw_me *me, const bw_search *search, const bw_field **field) {
    return in_turn(me, "me", [&] {
        const bw_field *&found = result(field, "field");
        report::ReferenceColours colours;
        me::Field field_found = me->engine.search(read_search(search, colours));
        found = new report::Field(std::move(field_found), std::move(colours));
    });
}

bw_status bw_me_flow(bw_me *me, const bw_flow *flow) {
    return in_turn(me, "me", [&] {
        const bw_flow given = read_struct(flow, "flow");
        if (given.pair_count == 0)
            return;
        const auto read = [](const bw_image *const *images, std::size_t pair, const char *name) {
            return Image(read_struct((&required(images, name))[pair], name), BW_MAX_PICTURE_SIDE,
                         true);
        };
        std::vector<me::ImagePair> pairs;
        pairs.reserve(given.pair_count);
        for (std::size_t pair = 0; pair < given.pair_count; ++pair)
            pairs.push_back({read(given.current, pair, "flow->current"),
                             read(given.reference, pair, "flow->reference")});
        me->try_once(flow_trial());
        me->engine.find_flow(pairs, {&required(given.vectors, "flow->vectors"), given.confidence});
    });
}
