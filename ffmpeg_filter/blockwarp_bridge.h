/*
 * What blockwarp's filters share: their options, formats, commands and flow of frames.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_BRIDGE_H
#define AVFILTER_BLOCKWARP_BRIDGE_H

#include "avfilter.h"
#include "blockwarp_av.h"
#include "blockwarp_stream.h"
#include "filters.h"
#include "version_major.h"

/* FFmpeg 8 moved a filter's public fields into a member of FFFilter. */
#if LIBAVFILTER_VERSION_MAJOR >= 11
typedef FFFilter BlockwarpFilter;
#define BLOCKWARP_PUBLIC(field) .p.field
#define BLOCKWARP_FILTER(ctx)   fffilter((ctx)->filter)
#else
typedef AVFilter BlockwarpFilter;
#define BLOCKWARP_PUBLIC(field) .field
#define BLOCKWARP_FILTER(ctx)   (ctx)->filter
#endif

/* The first member of a filter's private context. */
typedef struct BlockwarpContext {
    const AVClass *class;

    char *backend, *device, *async_depth;
    char *dump;              ///< NULL in a filter that has no such option

    BlockwarpStream *stream;
    int relayed;             ///< the stream belongs to a BlockwarpRelay, and outlives the filter
    int retired;             ///< a filter of a later graph now takes the input
    int ended;               ///< by the end of either link
} BlockwarpContext;

#define BLOCKWARP_FLAGS (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)

/* The end of every filter's table of options. */
#define BLOCKWARP_DEVICE_OPTIONS                                                                      \
    BLOCKWARP_BACKEND_OPTIONS(BlockwarpContext, BLOCKWARP_FLAGS),                                     \
    { "async_depth", "frames in flight; more than 1 delays frames (from 1 to 16)",                    \
      offsetof(BlockwarpContext, async_depth), AV_OPT_TYPE_STRING, { .str = "1" },                    \
      .flags = BLOCKWARP_FLAGS }

/**
 * Check the filter's options, and set up its BlockwarpContext.
 */
int ff_blockwarp_init(AVFilterContext *ctx, const BlockwarpEngineType *type);

/**
 * Finish the stream and publish its dump, unless a relay does that.
 */
void ff_blockwarp_uninit(AVFilterContext *ctx);

/**
 * A query_func2 that offers CUDA frames and every pixel format that a bw_image describes.
 */
int ff_blockwarp_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out);

/**
 * Run the filter's frames through its stream, and drain the stream when either link ends.
 */
int ff_blockwarp_activate(AVFilterContext *ctx);

/**
 * Change an option that has AV_OPT_FLAG_RUNTIME_PARAM, for the rest of the stream.
 */
int ff_blockwarp_process_command(AVFilterContext *ctx, const char *cmd, const char *arg,
                                 char *res, int res_len, int flags);

/**
 * The filter's BlockwarpContext, or NULL if it is not one of blockwarp's filters.
 */
BlockwarpContext *ff_blockwarp_context(const AVFilterContext *ctx);

#endif /* AVFILTER_BLOCKWARP_BRIDGE_H */
