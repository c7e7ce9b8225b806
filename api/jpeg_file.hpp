// Checks a caller's bw_jpeg_file, and converts it to the decoder's Bytes.
#pragma once

#include "base/fail.hpp"
#include "jpeg_gpu/file.hpp"

#include <blockwarp/jpeg.h>

namespace bw::api {

inline jpeg::Bytes read_file(bw_jpeg_file file) {
    if (!file.data && file.bytes > 0)
        fail(BW_ERROR_ARGUMENT, "file.data is NULL");
    return {static_cast<const uint8_t *>(file.data), file.bytes};
}

} // namespace bw::api
