// The C API of dumps and dense flow.
#include "report/dump/dump.hpp"

#include "api/boundary.hpp"
#include "api/output.hpp"
#include "me_core/field.hpp"

#include <blockwarp/dump.h>

#include <memory>

using namespace bw;
using namespace bw::api;

struct bw_dump {
    report::Dump dump;
};

bw_status bw_field_flow(const bw_field *field, int step, bw_direction direction, float *flow) {
    return guarded([&] {
        const bw_field given = read_struct(field, "field");
        if (given.memory == BW_MEMORY_CUDA)
            fail(BW_ERROR_ARGUMENT, "flow needs a field in host memory, not on the device");
        within(direction, BW_DIRECTION_PREV, BW_DIRECTION_NEXT, "direction");
        if (step < 1)
            fail(BW_ERROR_ARGUMENT, "step={}: must be 1 or more", step);
        report::fill_flow({given}, step, direction, &required(flow, "flow"));
    });
}

bw_status bw_dump_open(const char *path, bw_dump **dump) {
    return guarded([&] {
        bw_dump *&opened = result(dump, "dump");
        opened = new bw_dump{{&required(path, "path"), report::Dump::Mode::replace}};
    });
}

bw_status bw_dump_open_guarded(const bw_guard *guard, const char *path, bw_dump **dump) {
    return guarded([&] {
        bw_dump *&opened = result(dump, "dump");
        opened =
            new bw_dump{{&required(path, "path"), report::Dump::Mode::replace, read_guard(guard)}};
    });
}

bw_status bw_dump_write(bw_dump *dump, const bw_field *field, int64_t frame, double time) {
    return guarded([&] {
        report::FieldView numbered{read_struct(field, "field")};
        if (numbered.self == field)
            numbered = report::view_with_dense_flow(static_cast<const me::Field &>(*field));
        if (frame < 0)
            fail(BW_ERROR_ARGUMENT, "frame={}: must be 0 or more", frame);
        numbered.frame = frame;
        numbered.time = time;
        required(dump, "dump").dump.write(numbered);
    });
}

bw_status bw_dump_flush(bw_dump *dump) {
    return guarded([&] { required(dump, "dump").dump.flush(); });
}

bw_status bw_dump_close(bw_dump *dump) {
    const std::unique_ptr<bw_dump> owned(dump);
    return guarded([&] {
        if (owned)
            owned->dump.close();
    });
}

void bw_dump_abandon(bw_dump *dump) {
    delete dump;
}
