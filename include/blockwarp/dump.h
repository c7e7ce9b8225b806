/* Writes motion fields to files. A stream does this by itself, given the option `dump`. */
#ifndef BLOCKWARP_DUMP_H
#define BLOCKWARP_DUMP_H

#include <blockwarp/core.h>
#include <blockwarp/motion.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a dump. */
typedef struct bw_dump bw_dump;

/* Creates or replaces `path`, whose extension picks the format: .csv, .jsonl, .npy or .flo.
 * For a named pipe, it blocks until the pipe has a reader. */
BW_API bw_status bw_dump_open(const char *path, bw_dump **dump);

/* Queues a field in host memory as frame number `frame`, shown at `time` seconds; it may be
 * released at once. Blocks only while the disk lags. Reports earlier writes that failed. */
BW_API bw_status bw_dump_write(bw_dump *dump, const bw_field *field, int64_t frame, double time);

/* Blocks until all is written, and frees the dump whatever the status. */
BW_API bw_status bw_dump_close(bw_dump *dump);

#ifdef __cplusplus
}
#endif

#endif
