// The C API for a JPEG file's metadata.
#include "api/boundary.hpp"
#include "api/jpeg_file.hpp"
#include "jpeg_gpu/metadata.hpp"

#include <blockwarp/jpeg.h>

using namespace bw::api;
using bw::jpeg::Bytes;

namespace {

Bytes after(const bw_jpeg_segment &segment, Bytes file) {
    if (!segment.data)
        return file;
    const std::size_t offset =
        reinterpret_cast<uintptr_t>(segment.data) - reinterpret_cast<uintptr_t>(file.data());
    if (offset > file.size() || segment.bytes > file.size() - offset)
        bw::fail(BW_ERROR_ARGUMENT, "the segment is not one of this file's; zero it to begin");
    return file.subspan(offset + segment.bytes);
}

} // namespace

bw_status bw_jpeg_next_segment(bw_jpeg_file file, bw_jpeg_segment *segment) {
    return guarded([&] {
        const auto next =
            bw::jpeg::first_metadata(after(read_struct(segment, "segment"), read_file(file)));
        if (!next)
            return BW_END;
        const Bytes payload = next->payload;
        write_struct(segment,
                     {.marker = next->marker, .data = payload.data(), .bytes = payload.size()},
                     "segment");
        return BW_OK;
    });
}

bw_status bw_jpeg_icc_profile(bw_jpeg_file file, void *profile, size_t capacity, size_t *bytes) {
    return guarded([&] {
        required(bytes, "bytes") = 0;
        const std::vector<uint8_t> found = bw::jpeg::icc_profile(read_file(file));
        *bytes = found.size();
        if (profile && capacity >= found.size())
            std::ranges::copy(found, static_cast<uint8_t *>(profile));
    });
}
