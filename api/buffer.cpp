// The C API of pinned memory.
#include "api/boundary.hpp"
#include "api/devices.hpp"

using namespace bw::api;

struct bw_buffer {
    bw::Buffer memory;
    bw::HomeProcess home;
};

bw_status bw_buffer_create(const bw_device *device, size_t bytes, bw_buffer **buffer) {
    return guarded([&] {
        bw_buffer *&created = result(buffer, "buffer");
        required(device, "device").home.require("device");
        created = new bw_buffer{device->pool->acquire(bw::Memory::pinned, bytes)};
    });
}

void bw_buffer_destroy(bw_buffer *buffer) {
    destroy_at_home(buffer, &bw_buffer::home);
}

void *bw_buffer_data(const bw_buffer *buffer) {
    return buffer ? buffer->memory.data() : nullptr;
}
