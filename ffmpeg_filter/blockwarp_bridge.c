/*
 * What blockwarp's filters share: their options, formats, device and flow of frames.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "libavutil/cpu.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "blockwarp_bridge.h"
#include "formats.h"

/* The most threads that a graph chooses by itself. */
#define GRAPH_AUTO_THREADS 16

int ff_blockwarp_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out)
{
    const AVPixFmtDescriptor *desc = NULL;
    AVFilterFormats *formats = NULL;
    int ret;

    while ((desc = av_pix_fmt_desc_next(desc))) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(desc);

        if (ff_blockwarp_supports(format) || (CONFIG_CUDA && format == AV_PIX_FMT_CUDA))
            if ((ret = ff_add_format(&formats, format)) < 0)
                return ret;
    }
    return ff_set_common_formats2(ctx, cfg_in, cfg_out, formats);
}

/* The filter's own threads option, else a limit that the user put on the graph, else 0: all. */
static int thread_count(const AVFilterContext *ctx)
{
    if (ctx->nb_threads > 0)
        return ctx->nb_threads;
    if (ctx->graph->nb_threads < FFMIN(av_cpu_count(), GRAPH_AUTO_THREADS))
        return ctx->graph->nb_threads;
    return 0;
}

av_cold int ff_blockwarp_init(AVFilterContext *ctx, bw_engine engine)
{
    BlockwarpContext *s = ctx->priv;

    s->held = av_fifo_alloc2(8, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    if (!s->held)
        return AVERROR(ENOMEM);
    return ff_blockwarp_options(ctx, ctx->priv, engine, thread_count(ctx), &s->options);
}

av_cold void ff_blockwarp_uninit(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;
    AVFrame *frame;

    while (s->held && av_fifo_read(s->held, &frame, 1) >= 0)
        av_frame_free(&frame);
    av_fifo_freep2(&s->held);
    av_buffer_unref(&s->hw_device);
    av_freep(&s->options);
}

int ff_blockwarp_filter_host(AVFilterContext *ctx, bw_host *host)
{
    BlockwarpContext *s = ctx->priv;
    const AVBufferRef *frames_ref = ff_filter_link(ctx->inputs[0])->hw_frames_ctx;
    int ret = 0;

    if (frames_ref && ctx->inputs[0]->format == AV_PIX_FMT_CUDA)
        ret = av_buffer_replace(&s->hw_device,
                                ((const AVHWFramesContext *)frames_ref->data)->device_ref);
    *host = ff_blockwarp_host(ctx, s->hw_device);
    return ret;
}

static int end_stream(AVFilterContext *ctx, BlockwarpDrain drain, AVFilterLink *outlink)
{
    BlockwarpContext *s = ctx->priv;

    if (s->ended)
        return 0;
    s->ended = 1;
    return drain(ctx, outlink);
}

int ff_blockwarp_activate(AVFilterContext *ctx, BlockwarpTake filter_frame, BlockwarpDrain drain)
{
    BlockwarpContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    AVFrame *frame;
    int64_t pts;
    int ret = 0, status;

    if ((status = ff_outlink_get_status(outlink))) {
        ff_inlink_set_status(inlink, status);
        return end_stream(ctx, drain, NULL);
    }

    while (ret >= 0 && (ret = ff_inlink_consume_frame(inlink, &frame)) > 0)
        ret = filter_frame(ctx, frame);
    if (ret < 0) {
        s->ended = 1;
        return ret;
    }

    if (ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        ret = end_stream(ctx, drain, outlink);
        ff_outlink_set_status(outlink, status, pts);
        return ret;
    }

    FF_FILTER_FORWARD_WANTED(outlink, inlink);
    return FFERROR_NOT_READY;
}

int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **pframe)
{
    AVFrame *frame = *pframe;
    const int width = frame->width, height = frame->height;
    int ret;

    if (!frame->hw_frames_ctx && frame->format == inlink->format &&
        width == inlink->w && height == inlink->h)
        return ff_inlink_make_frame_writable(inlink, pframe);

    /* A CUDA copy comes from the frame's own pool, which grows on demand and is not the
     * decoder's few surfaces. It has the pool's size, which may be padded. */
    ret = av_frame_make_writable(frame);
    frame->width  = width;
    frame->height = height;
    return ret;
}
