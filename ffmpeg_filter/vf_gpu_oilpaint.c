/*
 * Oil paint through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "blockwarp_bridge.h"
#include "video.h"

typedef struct GPUOilPaintContext {
    BlockwarpContext bw;

    char *radius, *levels, *softness;

    bw_oilpaint *paint;
} GPUOilPaintContext;

static int start(AVFilterContext *ctx)
{
    GPUOilPaintContext *s = ctx->priv;
    bw_host host;
    int ret;

    if (s->paint)
        return 0;
    if ((ret = ff_blockwarp_filter_host(ctx, &host)) < 0)
        return ret;
    return ff_blockwarp_check(ctx, bw_oilpaint_create(s->bw.options, &host, &s->paint));
}

/**
 * Get a frame to paint into: the source's own pixels, unless something else uses them.
 *
 * @param target set to a frame that the caller must free, also on failure
 */
static int get_target(AVFilterLink *outlink, AVFrame *source, AVFrame **target)
{
    AVFrame *frame;
    int ret = 0;

    if (av_frame_is_writable(source))
        return (*target = av_frame_clone(source)) ? 0 : AVERROR(ENOMEM);

    if (!source->hw_frames_ctx && source->format == outlink->format &&
        source->width == outlink->w && source->height == outlink->h) {
        *target = ff_get_video_buffer(outlink, outlink->w, outlink->h);
        return *target ? av_frame_copy_props(*target, source) : AVERROR(ENOMEM);
    }

    if (!(frame = *target = av_frame_alloc()))
        return AVERROR(ENOMEM);
    /* A CUDA frame's pool grows on demand, and has a size of its own, which may be padded. */
    if (source->hw_frames_ctx && (ret = av_hwframe_get_buffer(source->hw_frames_ctx, frame, 0)) < 0)
        return ret;
    frame->format = source->format;
    frame->width  = source->width;
    frame->height = source->height;
    if (!source->hw_frames_ctx && (ret = av_frame_get_buffer(frame, 0)) < 0)
        return ret;
    return av_frame_copy_props(frame, source);
}

/**
 * Take the frames that are finished. vf_gpu_me.c has the same loop.
 *
 * @param outlink where they go; NULL drops them
 */
static int deliver(AVFilterContext *ctx, AVFilterLink *outlink)
{
    GPUOilPaintContext *s = ctx->priv;
    bw_status status;

    while ((status = bw_oilpaint_receive(s->paint)) == BW_OK) {
        AVFrame *frame = NULL;
        int ret = av_fifo_read(s->bw.held, &frame, 1);

        if (ret >= 0 && outlink)
            ret = ff_filter_frame(outlink, frame);
        else
            av_frame_free(&frame);
        if (ret < 0)
            return ret;
    }
    return ff_blockwarp_check(ctx, status);
}

static int drain(AVFilterContext *ctx, AVFilterLink *outlink)
{
    GPUOilPaintContext *s = ctx->priv;
    int ret;

    if (!s->paint)
        return 0;
    if ((ret = ff_blockwarp_check(ctx, bw_oilpaint_send(s->paint, NULL, NULL))) < 0)
        return ret;
    return deliver(ctx, outlink);
}

/* The engine is done with the source on return, or reads it in order on its CUDA stream. */
static int send_frame(AVFilterContext *ctx, AVFrame *source)
{
    GPUOilPaintContext *s = ctx->priv;
    AVFrame *target = NULL;
    bw_image from, to;
    int ret;

    /* The target is held first, so that no failure can free it while the engine writes to it. */
    if ((ret = start(ctx)) < 0 ||
        (ret = get_target(ctx->outputs[0], source, &target)) < 0 ||
        (ret = ff_blockwarp_image(ctx, source, &from)) < 0 ||
        (ret = ff_blockwarp_image(ctx, target, &to)) < 0 ||
        (ret = av_fifo_write(s->bw.held, &target, 1)) < 0) {
        av_frame_free(&target);
        return ret;
    }
    return ff_blockwarp_check(ctx, bw_oilpaint_send(s->paint, &from, &to));
}

static int filter_frame(AVFilterContext *ctx, AVFrame *frame)
{
    AVFilterLink *outlink = ctx->outputs[0];
    int ret;

    /* A frame that is left alone must not overtake those in flight. */
    ret = ctx->is_disabled ? drain(ctx, outlink) : send_frame(ctx, frame);
    if (ret >= 0 && ctx->is_disabled)
        return ff_filter_frame(outlink, frame);

    av_frame_free(&frame);
    return ret < 0 ? ret : deliver(ctx, outlink);
}

static int activate(AVFilterContext *ctx)
{
    return ff_blockwarp_activate(ctx, filter_frame, drain);
}

static int process_command(AVFilterContext *ctx, const char *cmd, const char *arg,
                           char *res, int res_len, int flags)
{
    GPUOilPaintContext *s = ctx->priv;
    char *value = NULL, *options = NULL;
    int ret;

    if (!av_opt_find(s, cmd, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);

    /* Before the first frame the change joins the options, of which a name's last value counts. */
    if (av_escape(&value, arg ? arg : "", ":", AV_ESCAPE_MODE_BACKSLASH, 0) >= 0)
        options = av_asprintf("%s:%s=%s", s->paint ? "" : s->bw.options, cmd, value);
    av_free(value);
    if (!options)
        return AVERROR(ENOMEM);

    ret = ff_blockwarp_check(ctx, s->paint ? bw_oilpaint_adjust(s->paint, options)
                                           : bw_options_check(BW_ENGINE_OILPAINT, options));
    if (ret >= 0 && !s->paint)
        FFSWAP(char *, s->bw.options, options);
    av_free(options);
    return ret < 0 ? ret : ff_filter_process_command(ctx, cmd, arg, res, res_len, flags);
}

static av_cold int init(AVFilterContext *ctx)
{
    return ff_blockwarp_init(ctx, BW_ENGINE_OILPAINT);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    GPUOilPaintContext *s = ctx->priv;

    if (s->paint && !s->bw.ended && av_fifo_can_read(s->bw.held))
        av_log(ctx, AV_LOG_WARNING, "Freed with %zu frame(s) in flight. If the graph is being "
               "rebuilt, they are lost: put -reinit_filter 0 before -i, or use async_depth=1.\n",
               av_fifo_can_read(s->bw.held));
    bw_oilpaint_destroy(s->paint);
    ff_blockwarp_uninit(ctx);
}

#define OPTION(name, help) \
    BLOCKWARP_OPTION(GPUOilPaintContext, name, help, BLOCKWARP_FLAGS | AV_OPT_FLAG_RUNTIME_PARAM)

static const AVOption gpu_oilpaint_options[] = {
    OPTION(radius,   "size of the brush: a square of side 2 * radius + 1 (from 1 to 64) (default 5)"),
    OPTION(levels,   "intensity bins; fewer give softer, blurred strokes (from 2 to 256) (default 20)"),
    OPTION(softness, "blends in nearly-fullest bins, which calms flicker (from 0 to 1) (default 0)"),

    BLOCKWARP_DEVICE_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(gpu_oilpaint);

const BlockwarpFilter ff_vf_gpu_oilpaint = {
    BLOCKWARP_PUBLIC(name)        = "gpu_oilpaint",
    BLOCKWARP_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Make an oil painting on the GPU or the CPU."),
    BLOCKWARP_PUBLIC(priv_class)  = &gpu_oilpaint_class,
    BLOCKWARP_PUBLIC(flags)       = AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL,
    .priv_size       = sizeof(GPUOilPaintContext),
    .init            = init,
    .uninit          = uninit,
    .activate        = activate,
    .process_command = process_command,
    FILTER_INPUTS(ff_video_default_filterpad),
    FILTER_OUTPUTS(ff_video_default_filterpad),
    FILTER_QUERY_FUNC2(ff_blockwarp_query_formats),
};
