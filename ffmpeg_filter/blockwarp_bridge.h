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
#include "video.h"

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

/* A filter's private context. */
typedef struct BlockwarpContext {
    BlockwarpOptions options;

    BlockwarpStream *stream;
    int relayed;    ///< the stream belongs to a BlockwarpRelay, and outlives the filter
    int retired;    ///< a filter of a later graph now takes the input
    int ended;      ///< by the end of either link
    int on_request; ///< a frame is passed on only when the output asks for one
    int told_of_disorder;
} BlockwarpContext;

/* Defines ff_vf_<filter>, with the options that blockwarp_tables.h has for it. */
#define BLOCKWARP_DEFINE_FILTER(filter, help, filter_flags, init_filter) \
    AVFILTER_DEFINE_CLASS(filter);                                       \
    const BlockwarpFilter ff_vf_##filter = {                             \
        BLOCKWARP_PUBLIC(name)        = #filter,                         \
        BLOCKWARP_PUBLIC(description) = NULL_IF_CONFIG_SMALL(help),      \
        BLOCKWARP_PUBLIC(priv_class)  = &filter##_class,                 \
        BLOCKWARP_PUBLIC(flags)       = filter_flags,                    \
        .priv_size       = sizeof(BlockwarpContext),                     \
        .init            = init_filter,                                  \
        .uninit          = ff_blockwarp_uninit,                          \
        .activate        = ff_blockwarp_activate,                        \
        .process_command = ff_blockwarp_process_command,                 \
        FILTER_INPUTS(ff_video_default_filterpad),                       \
        FILTER_OUTPUTS(ff_blockwarp_outputs),                            \
        FILTER_QUERY_FUNC2(ff_blockwarp_query_formats),                  \
    }

/* Its link has the stream's rate, if the stream sets one. */
extern const AVFilterPad ff_blockwarp_outputs[1];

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
