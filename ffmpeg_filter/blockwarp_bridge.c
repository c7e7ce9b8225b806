/*
 * What blockwarp's filters share: their options, formats, commands and flow of frames.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "libavutil/cpu.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "blockwarp_bridge.h"
#include "blockwarp_graph.h"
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

av_cold int ff_blockwarp_init(AVFilterContext *ctx, const BlockwarpEngineType *type)
{
    BlockwarpContext *s = ctx->priv;
    char *options = NULL;
    int ret = ff_blockwarp_options(ctx, s, type->id, thread_count(ctx), &options);

    if (ret >= 0)
        ret = ff_blockwarp_stream_alloc(&s->stream, type, ctx->name ? ctx->name : ctx->filter->name,
                                        options);
    av_free(options);
    return ret;
}

av_cold void ff_blockwarp_uninit(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;

    if (s->stream && !s->relayed)
        ff_blockwarp_stream_close(&s->stream, ff_blockwarp_stream_finish(s->stream) >= 0);
}

BlockwarpContext *ff_blockwarp_context(const AVFilterContext *ctx)
{
    return BLOCKWARP_FILTER(ctx)->activate == ff_blockwarp_activate ? ctx->priv : NULL;
}

/* Each finished frame leaves by the filter that took it in, whose links have the frame's format. */
static int deliver(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;
    AVFilterContext *origin;
    AVFrame *frame;
    int ret;

    while ((ret = ff_blockwarp_stream_receive(s->stream, &origin, &frame)) > 0) {
        if (ff_outlink_get_status(origin->outputs[0])) {
            av_frame_free(&frame);
            continue;
        }
        if ((ret = ff_filter_frame(origin->outputs[0], frame)) < 0)
            break;
        /* Nothing else runs a retired graph. Its frames must reach any later stream before ours. */
        if (origin != ctx && ff_blockwarp_context(origin)->retired &&
            (ret = ff_blockwarp_run_downstream(origin)) < 0)
            break;
    }
    return ret;
}

static int drain(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;
    int ret;

    if ((ret = ff_blockwarp_stream_end(s->stream)) < 0 || (ret = deliver(ctx)) < 0)
        return ret;
    return ff_blockwarp_stream_flush(s->stream);
}

static int filter_frame(AVFilterContext *ctx, AVFrame *frame)
{
    BlockwarpContext *s = ctx->priv;
    int ret;

    /* A frame that is left alone must not overtake those in flight. */
    if ((ctx->is_disabled || ff_blockwarp_stream_needs_end(s->stream, frame)) &&
        (ret = drain(ctx)) < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if (ctx->is_disabled)
        return ff_filter_frame(ctx->outputs[0], frame);
    ret = ff_blockwarp_stream_send(s->stream, ctx, frame);
    return ret < 0 ? ret : deliver(ctx);
}

static int end_stream(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;

    if (s->ended)
        return 0;
    s->ended = 1;
    return drain(ctx);
}

static int step(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    AVFrame *frame;
    int64_t pts;
    int ret = 0, status;

    if ((status = ff_outlink_get_status(outlink))) {
        ff_inlink_set_status(inlink, status);
        return s->retired ? 0 : end_stream(ctx);
    }

    while (ret >= 0 && (ret = ff_inlink_consume_frame(inlink, &frame)) > 0)
        ret = filter_frame(ctx, frame);
    /* A retired filter takes what its graph still brings, but neither asks for more nor ends. */
    if (ret < 0 || s->retired)
        return ret;

    if (ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        if ((ret = end_stream(ctx)) >= 0)
            ff_outlink_set_status(outlink, status, pts);
        return ret;
    }

    FF_FILTER_FORWARD_WANTED(outlink, inlink);
    return FFERROR_NOT_READY;
}

int ff_blockwarp_activate(AVFilterContext *ctx)
{
    BlockwarpContext *s = ctx->priv;
    const int ret = step(ctx);

    /* A host that passes over the error, as one that probes its input does, meets it again. */
    if (ret < 0 && ret != FFERROR_NOT_READY) {
        s->stream->error = ret;
        if (!ff_outlink_get_status(ctx->outputs[0]))
            ff_outlink_set_status(ctx->outputs[0], ret, AV_NOPTS_VALUE);
    }
    return ret;
}

int ff_blockwarp_process_command(AVFilterContext *ctx, const char *cmd, const char *arg,
                                 char *res, int res_len, int flags)
{
    BlockwarpContext *s = ctx->priv;
    int ret;

    if (!av_opt_find(s, cmd, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    ret = ff_blockwarp_stream_adjust(s->stream, cmd, arg ? arg : "");
    return ret < 0 ? ret : ff_filter_process_command(ctx, cmd, arg, res, res_len, flags);
}
