/*
 * libblockwarp's options, errors and log in FFmpeg's terms, for filters and decoders alike.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef BLOCKWARP_AV_H
#define BLOCKWARP_AV_H

#include <blockwarp/blockwarp.h>
#include <blockwarp/libav.h>

#include "libavutil/opt.h"

/* Every library that needs these functions compiles them for itself. Each ctx is for av_log(). */

#define BLOCKWARP_MAX_OPTIONS 32

/* The first member of a private context. Options are strings, NULL unless given: the library parses
 * them and supplies the defaults. */
typedef struct BlockwarpOptions {
    const AVClass *class;
    union { char *text; int number; } values[BLOCKWARP_MAX_OPTIONS];
} BlockwarpOptions;

/* The rows of blockwarp_tables.h. A value's row serves only the help. */
#define BLOCKWARP_OPTION(index, name, help, initial, option_flags)                                   \
    { name, help, offsetof(BlockwarpOptions, values[index]), AV_OPT_TYPE_STRING, { .str = initial }, \
      .flags = option_flags, .unit = name }
#define BLOCKWARP_VALUE(option, name, help, option_flags) \
    { name, help, 0, AV_OPT_TYPE_CONST, .flags = option_flags, .unit = option }
#define BLOCKWARP_SWITCH(index, name, help, option_flags) \
    { name, help, offsetof(BlockwarpOptions, values[index]), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, option_flags }

#define BLOCKWARP_DECODING  (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_DECODING_PARAM)
#define BLOCKWARP_FILTERING (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)
#define BLOCKWARP_RUNTIME   (BLOCKWARP_FILTERING | AV_OPT_FLAG_RUNTIME_PARAM)

/**
 * The AVERROR code of a status that is an error.
 */
int ff_blockwarp_error(bw_status status);

/**
 * Log the library's message if status is an error.
 *
 * @return the matching AVERROR code, or 0 if status is not an error
 */
int ff_blockwarp_check(void *ctx, bw_status status);

/**
 * The value of a string option that is in the table; empty if it has none.
 */
const char *ff_blockwarp_option(BlockwarpOptions *options, const char *name);

/**
 * Join the string options and a thread count into the library's form. Options that are NULL are
 * left out, since the library's defaults depend on what was given.
 *
 * @param joined set to a string that the caller must av_free(), also on failure
 */
int ff_blockwarp_join_options(const BlockwarpOptions *options, int threads, char **joined);

/**
 * Describe what ctx lends to an engine: its log, and the context of a CUDA device.
 *
 * @param device NULL, or a CUDA AVHWDeviceContext that outlives the engine
 */
bw_host ff_blockwarp_host(void *ctx, const AVBufferRef *device);

/**
 * As bw_av_image(), but log a failure.
 */
int ff_blockwarp_image(void *ctx, const AVFrame *frame, bw_image *image);

#endif /* BLOCKWARP_AV_H */
