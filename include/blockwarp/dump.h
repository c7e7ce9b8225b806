/* Writes motion fields to files. A stream does this by itself, given the option `dump`. */
#ifndef BLOCKWARP_DUMP_H
#define BLOCKWARP_DUMP_H

#include <blockwarp/core.h>
#include <blockwarp/motion.h>
#include <blockwarp/output.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a dump. */
typedef struct bw_dump bw_dump;

/* Creates or replaces `path`, whose extension picks the format: .csv, .jsonl, .npy or .flo.
 * For a named pipe, it blocks until the pipe has a reader. A dump with nothing in its way grows
 * under its own name. An older dump stays whole until bw_dump_close() succeeds: see output.h. */
BW_API bw_status bw_dump_open(const char *path, bw_dump **dump);

/* The same, by the rules of `guard`. */
BW_API bw_status bw_dump_open_guarded(const bw_guard *guard, const char *path, bw_dump **dump);

/* Queues a field in host memory as frame number `frame`, shown at `time` seconds; it may be
 * released at once. Blocks only while the disk lags. Reports earlier writes that failed. */
BW_API bw_status bw_dump_write(bw_dump *dump, const bw_field *field, int64_t frame, double time);

/* Blocks until all is written, and reports any write that failed. Publishes nothing. */
BW_API bw_status bw_dump_flush(bw_dump *dump);

/* Blocks until all is written, and publishes the dump; after a failed write it abandons the dump
 * instead. Frees the dump whatever the status. */
BW_API bw_status bw_dump_close(bw_dump *dump);

/* Ends the dump of a run that failed or was stopped, and frees it. An older dump stays as it was.
 * The frames so far are written and kept; a warning says where, if that is a working name. A dump
 * with no frames leaves no file. */
BW_API void bw_dump_abandon(bw_dump *dump);

#ifdef __cplusplus
}
#endif

#endif
