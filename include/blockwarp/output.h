/* Output files that destroy nothing: an input is never written, and an older file stays whole until
 * the new one is published.
 *
 * Until then out.mp4 is written under its working name, out.partial.mp4, and locked against a
 * second writer. A replaced file keeps its permissions, and a link stays a link. Pipes and devices
 * are written in place. Every call here may block on the file system. A refusal, like a failure,
 * is BW_ERROR_IO. */
#ifndef BLOCKWARP_OUTPUT_H
#define BLOCKWARP_OUTPUT_H

#include <blockwarp/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a run may write ------------------------------------------------------------------------ */

typedef struct bw_guard_rules {
    size_t size;
    int32_t keep_existing; /* 1 refuses a file that exists, or that an unfinished run has left. */
    int32_t grow_in_place; /* 1 writes a file with nothing in its way under its own name at once. */
    const char *advice;    /* Ends such a refusal, as in "add -y to replace it". May be NULL. */
    /* The run's inputs, which are refused by any name or link. A name that no file has may be an
     * input pattern: see bw_pattern_read(). Names that match nothing are ignored. */
    const char *const *inputs;
    size_t input_count;
    bw_log_fn log; /* Takes warnings; may be NULL. It must outlive all that the guard opens. */
    void *log_opaque;
} bw_guard_rules;

/* A guard never changes, so threads may share it. It may be destroyed before what it opened. Where
 * a guard is asked for, NULL stands for rules that are all zero. */
typedef struct bw_guard bw_guard;

BW_API bw_status bw_guard_create(const bw_guard_rules *rules, bw_guard **guard);
BW_API void bw_guard_destroy(bw_guard *guard);

/* Fails if the rules forbid bw_output_open(), or with `numbered` bw_sequence_open(). It touches no
 * file, so a run can check all its names before it opens any. */
BW_API bw_status bw_guard_check(const bw_guard *guard, const char *name, int numbered);

/* One file ------------------------------------------------------------------------------------ */

/* One thread at a time may use an output. */
typedef struct bw_output bw_output;

/* Checks `name`, in which % means nothing, and creates an empty file to write. */
BW_API bw_status bw_output_open(const bw_guard *guard, const char *name, bw_output **output);

/* The path for you to open, write and close. */
BW_API const char *bw_output_path(const bw_output *output);

/* Gives the file its name. Call it once the run has succeeded and you have closed the file without
 * an error. If it fails, the file is kept, and the message says where. */
BW_API bw_status bw_output_publish(bw_output *output);

/* Instead leaves an unfinished file where it is, and names it in a warning. */
BW_API void bw_output_keep(bw_output *output);

/* Removes the file, unless it was published or kept. */
BW_API void bw_output_destroy(bw_output *output);

/* A file for each frame ----------------------------------------------------------------------- */

/* With nothing in the way, each file has its name as soon as you publish it. If older files match
 * the pattern, all new ones wait for bw_sequence_publish(). The working name of 7.png is
 * 7.png.partial. One thread at a time may use a sequence and its files. */
typedef struct bw_sequence bw_sequence;

/* `pattern` is an output pattern that has a number: see bw_pattern_read(). */
BW_API bw_status bw_sequence_open(const bw_guard *guard, const char *pattern,
                                  bw_sequence **sequence);

/* Opens the file for `number`. Publish it and destroy it before you end the sequence. */
BW_API bw_status bw_sequence_add(bw_sequence *sequence, int64_t number, bw_output **output);

/* Names the files that wait. Older files that none replaces are left, and named in a warning. */
BW_API bw_status bw_sequence_publish(bw_sequence *sequence);

/* Files that still wait are kept, and named in a warning. */
BW_API void bw_sequence_destroy(bw_sequence *sequence);

/* Names --------------------------------------------------------------------------------------- */

typedef enum bw_pattern_use {
    BW_PATTERN_OUTPUT = 0, /* The number is %d or %05d, once, in the file's own name. */
    BW_PATTERN_INPUT = 1   /* As in FFmpeg: the first %d, %05d or %5d, even in a folder's name. */
} bw_pattern_use;

/* A name taken apart. %% is a percent sign, and any other % stands for itself. The library owns
 * this struct. */
typedef struct bw_pattern {
    size_t size;
    const char *head, *tail; /* What stands before and after the number. */
    int32_t digits;          /* The number is padded with zeros to this. 0: there is no number. */
    int32_t reserved;
    size_t file_count; /* The files that match and exist, by rising number. */
    const int64_t *numbers;
    const char *const *files;
} bw_pattern;

/* An output pattern with a second number, or with more than 20 digits, is BW_ERROR_OPTION. */
BW_API bw_status bw_pattern_read(const char *name, bw_pattern_use use, const bw_pattern **pattern);
BW_API void bw_pattern_release(const bw_pattern *pattern);

/* Makes a name or other text safe for a terminal: control characters, and bytes that are not UTF-8,
 * become escapes such as \n and \x1b. Like snprintf(), it writes at most `size` bytes and returns
 * the whole length. The library's own messages are already safe, and come back unchanged. */
BW_API size_t bw_printable(const char *text, char *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif
