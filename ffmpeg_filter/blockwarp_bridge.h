/*
 * Translation between libavfilter and libblockwarp, shared by blockwarp's filters.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_BRIDGE_H
#define AVFILTER_BLOCKWARP_BRIDGE_H

#include <blockwarp/blockwarp.h>

#include "libavutil/opt.h"
#include "avfilter.h"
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

/**
 * Log the library's message if status is an error.
 *
 * @return the matching AVERROR code, or 0 if status is not an error
 */
int ff_blockwarp_check(AVFilterContext *ctx, bw_status status);

/**
 * Join the filter's options, which must all be strings, and its thread count into the
 * library's form, and have the library check them. Options that are NULL are left out,
 * since the library's defaults depend on what was given.
 *
 * @param options set to a string that the caller must av_free(), also on failure
 */
int ff_blockwarp_options(AVFilterContext *ctx, bw_engine engine, char **options);

/**
 * A query_func2 that offers CUDA frames and every pixel format that a bw_image describes.
 */
int ff_blockwarp_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out);

/**
 * Describe what the filter lends to an engine: its log, and the CUDA context of its input.
 *
 * @param device set to a reference that keeps this context alive, or left NULL for frames
 *               in system memory; unreference it after destroying the engine
 */
int ff_blockwarp_host(AVFilterContext *ctx, bw_host *host, AVBufferRef **device);

/**
 * Describe a frame in system or CUDA memory, without copying it.
 */
int ff_blockwarp_image(AVFilterContext *ctx, const AVFrame *frame, bw_image *image);

/**
 * Give a frame pixels of its own unless it has them. Unlike ff_inlink_make_frame_writable(),
 * this also takes CUDA frames, and frames that no longer have their link's size.
 */
int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **frame);

#endif /* AVFILTER_BLOCKWARP_BRIDGE_H */
