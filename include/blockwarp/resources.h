/* What work takes of the machine, for programs that share out threads and memory themselves. */
#ifndef BLOCKWARP_RESOURCES_H
#define BLOCKWARP_RESOURCES_H

#include <blockwarp/core.h>
#include <blockwarp/jpeg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the option threads=0 stands for: the cores that the process may run on, or fewer if its
 * container's CPU quota pays for fewer. At least 1. */
BW_API int32_t bw_default_threads(void);

/* The least value of the option `max_memory` with which the file can be decoded into host memory.
 * Reads the header alone, and fails as bw_jpeg_probe() does, but for `max_pixels`. */
BW_API bw_status bw_jpeg_least_memory(bw_jpeg_file file, int32_t *megabytes);

#ifdef __cplusplus
}
#endif

#endif
