// The C API of motion estimation.
#include "api/motion.hpp"

#include "api/boundary.hpp"
#include "me_core/dump/part_mode.hpp"

using namespace bw;
using namespace bw::api;

namespace {

static_assert(BW_CTU_SIZE == me::kCtuSize && BW_MAX_REFERENCES == me::kMaxReferences);

me::Search read_search(const bw_search *pointer) {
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
        if (given.distances[i] < 0)
            search.summary_direction = -1;
    }
    return search;
}

} // namespace

const char *bw_part_mode_name(int part_mode) {
    const std::string_view name = me::part_mode_name(part_mode);
    return name.empty() ? nullptr : name.data();
}

void bw_field_release(const bw_field *field) {
    if (field && field->self == field)
        destroy_at_home(static_cast<const me::Field *>(field), &me::Field::home);
}

bw_status bw_me_create(const char *options, const bw_host *host, bw_me **me) {
    return guarded([&] {
        bw_me *&created = result(me, "me");
        created = new bw_me(me::read_settings(options ? options : ""),
                            host ? read_struct(host, "host") : bw_host{});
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
        me::Engine &engine = me->engine;
        me::Search search{.current = engine.prepare(read_image(current, "current")),
                          .all_pus = engine.settings().all_pus};
        search.references.push_back({engine.prepare(read_image(reference, "reference")), -1});
        found = engine.search(std::move(search)).release();
    });
}

bw_status bw_me_draw(bw_me *me, const bw_field *field, const bw_image *canvas) {
    return in_turn(me, "me", [&] {
        if (required(field, "field").self != field)
            fail(BW_ERROR_ARGUMENT, "a field must be drawn as the engine gave it, not as a copy");
        me->engine.draw(static_cast<const me::Field &>(*field), read_image(canvas, "canvas"));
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

bw_status bw_me_receive(bw_me *me, const bw_field **field) {
    return in_turn(me, "me", [&] {
        const bw_field *&received = result(field, "field");
        received = me->stream.receive().release();
        if (received)
            return BW_OK;
        return me->stream.is_drained() ? BW_END : BW_AGAIN;
    });
}

bw_status bw_me_resume(bw_me *me, int64_t first_frame) {
    return in_turn(me, "me", [&] { me->stream.resume(first_frame); });
}

bw_status bw_me_prepare(bw_me *me, const bw_image *image, bw_picture **picture) {
    return in_turn(me, "me", [&] {
        bw_picture *&created = result(picture, "picture");
        created = new bw_picture{me->engine.prepare(read_image(image, "image"))};
    });
}

void bw_picture_destroy(bw_picture *picture) {
    destroy_at_home(picture, &bw_picture::home);
}

bw_status bw_me_search(bw_me *me, const bw_search *search, const bw_field **field) {
    return in_turn(me, "me", [&] {
        const bw_field *&found = result(field, "field");
        found = me->engine.search(read_search(search)).release();
    });
}
