// The C API of filters.
#include "api/boundary.hpp"
#include "api/devices.hpp"
#include "api/filters.hpp"
#include "api/turnstile.hpp"
#include "runtime/filter/engine.hpp"

#include <blockwarp/filter.h>

#include <fmt/ranges.h>

#include <deque>

using namespace bw;
using namespace bw::api;

struct bw_filter : EngineHandle {
    bw_filter(const FilterType &type, const OptionValues &values, const bw_host &host)
        : EngineHandle(read_device_options(values), host, filter_trial(type)),
          engine(type, values, device.pool),
          renders(read_device_options(values).async_depth) {}

    FilterEngine engine;
    Turnstile renders;
};

namespace {

class Catalogue {
public:
    Catalogue() {
        for (const FilterType *type : filter_types()) {
            std::vector<const bw_option *> &options = options_.emplace_back();
            for (const bw_option &option : type->options().options())
                options.push_back(&option);
            infos_.push_back({sizeof(bw_filter_info), type->name, type->help, options.data(),
                              options.size(), type->only_corrects});
        }
    }

    [[nodiscard]] const bw_filter_info *at(std::size_t index) const {
        return index < infos_.size() ? &infos_[index] : nullptr;
    }

private:
    std::deque<std::vector<const bw_option *>> options_;
    std::vector<bw_filter_info> infos_;
};

const FilterType &type_named(const char *name) {
    const std::string_view wanted = &required(name, "name");
    std::vector<std::string_view> names;
    for (const FilterType *type : filter_types())
        if (names.emplace_back(type->name) == wanted)
            return *type;
    fail(BW_ERROR_ARGUMENT, "no filter is named '{}'; there are {}", wanted,
         fmt::join(names, ", "));
}

OptionValues read_values(const FilterType &type, const char *options) {
    OptionValues values(type.options(), options ? options : "");
    type.make(values); // Throws if options conflict.
    return values;
}

FilterInput read_input(const bw_frame *pointer) {
    const bw_frame frame = read_struct(pointer, "frame");
    return {frame, read_image(frame.image, "frame->image")};
}

int64_t read_number(int64_t number, const char *name) {
    if (number < 0 || number > kLastNumber)
        fail(BW_ERROR_ARGUMENT, "{}={}: must be 0 to {}", name, number, kLastNumber);
    return number;
}

} // namespace

const bw_filter_info *bw_filter_at(size_t index) {
    const bw_filter_info *info = nullptr;
    guarded([&] {
        static const Catalogue catalogue;
        info = catalogue.at(index);
    });
    return info;
}

bw_status bw_filter_check(const char *name, const char *options) {
    return guarded([&] { read_values(type_named(name), options); });
}

bw_status bw_filter_describe(const char *name, const char *options, bw_filter_timing *timing) {
    return guarded([&] {
        const FilterType &type = type_named(name);
        const Timing found = timing_of(*type.make(read_values(type, options)));
        write_struct(
            timing,
            {.earlier = found.reach.earlier, .later = found.reach.later, .rate = found.rate},
            "timing");
    });
}

void bw_frame_release(const bw_frame *result) {
    if (result && result->self == result)
        destroy_at_home(static_cast<const Result *>(result), &Result::home);
}

bw_status bw_frame_copy(const bw_frame *result, const bw_image *target) {
    return guarded([&] {
        if (required(result, "result").self != result)
            fail(BW_ERROR_ARGUMENT, "a result must be given as the filter gave it, not as a copy");
        const auto &own = static_cast<const Result &>(*result);
        const Image to = read_image(target, "target");
        if (to.memory() == BW_MEMORY_CUDA || own.image->memory == BW_MEMORY_CUDA)
            own.home.require("frame");
        own.copy_to(to);
    });
}

bw_status bw_filter_create(const char *name, const char *options, const bw_host *host,
                           bw_filter **filter) {
    return guarded([&] {
        bw_filter *&created = result(filter, "filter");
        const FilterType &type = type_named(name);
        created = new bw_filter(type, read_values(type, options), read_host(host));
    });
}

void bw_filter_destroy(bw_filter *filter) {
    destroy_at_home(filter, &bw_filter::tenancy);
}

const bw_device *bw_filter_device(const bw_filter *filter) {
    return filter ? &filter->device : nullptr;
}

bw_status bw_filter_adjust(bw_filter *filter, const char *options) {
    return in_turn(filter, "filter", [&] { filter->engine.adjust(options ? options : ""); });
}

bw_status bw_filter_send(bw_filter *filter, const bw_frame *frame) {
    return in_turn(filter, "filter", [&] {
        if (frame)
            return filter->engine.send(read_input(frame)) ? BW_OK : BW_AGAIN;
        filter->engine.end();
        return BW_OK;
    });
}

bw_status bw_filter_wait(bw_filter *filter) {
    return in_turn(filter, "filter", [&] { filter->engine.wait(); });
}

bw_status bw_filter_receive(bw_filter *filter, const bw_frame **result) {
    return in_turn(filter, "filter", [&] {
        const bw_frame *&received = api::result(result, "result");
        received = filter->engine.receive().release();
        if (received)
            return BW_OK;
        return filter->engine.is_drained() ? BW_END : BW_AGAIN;
    });
}

bw_status bw_filter_needs(bw_filter *filter, int64_t number, bw_rational source_rate,
                          int64_t *first, int64_t *last) {
    return in_turn(filter, "filter", [&] {
        std::tie(required(first, "first"), required(last, "last")) =
            filter->engine.needs(read_number(number, "number"), source_rate);
    });
}

bw_status bw_filter_render(bw_filter *filter, int64_t number, const bw_frame *const *frames,
                           size_t frame_count, const bw_frame **result) {
    return guarded([&] {
        const bw_frame *&made = api::result(result, "result");
        std::vector<FilterInput> inputs;
        for (const bw_frame *frame : std::span(&required(frames, "frames"), frame_count))
            read_number(inputs.emplace_back(read_input(frame)).frame.source, "frame->source");

        const Tenancy::Call call(required(filter, "filter").tenancy);
        Turnstile::Ticket ticket(filter->renders, read_number(number, "number"));
        std::unique_lock lock(filter->turn);
        auto pending = filter->engine.render(number, inputs);
        lock.unlock();
        ticket.mark_queued();
        pending.batch.wait();
        pending.result->read_measures();
        made = pending.result.release();
    });
}
