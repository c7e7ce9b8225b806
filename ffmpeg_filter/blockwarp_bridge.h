/*
 * What blockwarp's filters share: their options, formats, device and flow of frames.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_BRIDGE_H
#define AVFILTER_BLOCKWARP_BRIDGE_H

#include "libavutil/fifo.h"
#include "avfilter.h"
#include "blockwarp_av.h"
#include "filters.h"
#include "version_major.h"

/* FFmpeg 8 moved a filter's public fields into a member of FFFilter. */
#if LIBAVFILTER_VERSION_MAJOR >= 11
typedef FFFilter BlockwarpFilter;
#define BLOCKWARP_PUBLIC(field) .p.field
#else
typedef AVFilter BlockwarpFilter;
#define BLOCKWARP_PUBLIC(field) .field
#endif

/* The first member of a filter's private context. */
typedef struct BlockwarpContext {
    const AVClass *class;

    char *backend, *device, *async_depth;

    char *options;          ///< all of the filter's, in the library's form
    int ended;              ///< by the end of either link, or by an error
    AVBufferRef *hw_device; ///< keeps the engine's CUDA context alive
    AVFifo *held;           ///< frames that wait for the engine, oldest first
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
int ff_blockwarp_init(AVFilterContext *ctx, bw_engine engine);

/**
 * Free the BlockwarpContext and the frames that it holds. Destroy the engine first.
 */
void ff_blockwarp_uninit(AVFilterContext *ctx);

/**
 * A query_func2 that offers CUDA frames and every pixel format that a bw_image describes.
 */
int ff_blockwarp_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out);

/**
 * Describe what the filter lends to an engine: its log, and the CUDA context of its input.
 * Not for init(): ffmpeg also makes filters only to look at them, and the device is not yet known.
 */
int ff_blockwarp_filter_host(AVFilterContext *ctx, bw_host *host);

/* Takes over a frame, also on failure, and passes on those that are ready. */
typedef int (*BlockwarpTake)(AVFilterContext *ctx, AVFrame *frame);
/* Waits for all held frames, and passes them to outlink; NULL drops them. */
typedef int (*BlockwarpDrain)(AVFilterContext *ctx, AVFilterLink *outlink);

/**
 * The activate() of a filter that holds frames. It drains once, when either link ends.
 */
int ff_blockwarp_activate(AVFilterContext *ctx, BlockwarpTake filter_frame, BlockwarpDrain drain);

/**
 * Give a frame pixels of its own unless it has them. Unlike ff_inlink_make_frame_writable(),
 * this also takes CUDA frames, and frames that no longer have their link's size.
 */
int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **frame);

#endif /* AVFILTER_BLOCKWARP_BRIDGE_H */
