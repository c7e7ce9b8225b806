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

        if (bw_av_format(format) >= 0 || (CONFIG_CUDA && format == AV_PIX_FMT_CUDA))
            if ((ret = ff_add_format(&formats, format)) < 0)
                return ret;
    }
    return ff_set_common_formats2(ctx, cfg_in, cfg_out, formats);
}

static int config_output(AVFilterLink *outlink)
{
    const BlockwarpContext *s = outlink->src->priv;

    if (s->stream->rate.num) {
        ff_filter_link(outlink)->frame_rate = s->stream->rate;
        outlink->time_base                  = av_inv_q(s->stream->rate);
    }
    return 0;
}

const AVFilterPad ff_blockwarp_outputs[1] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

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
    int ret = ff_blockwarp_join_options(&s->options, thread_count(ctx), &options);

    /* At a rate of its own, a long gap in the input would otherwise flood the graph with frames. */
    if (ret >= 0 && (ret = ff_blockwarp_stream_alloc(&s->stream, type, ctx, options)) >= 0)
        s->on_request = s->stream->rate.num != 0;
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

/**
 * Pass on what is ready. A frame leaves by the filter that took its source in, whose links have the
 * frame's format.
 *
 * @param on_request stop once the output of ctx wants no frame
 * @return 1 if it stopped for that, else 0, or an error
 */
static int deliver(AVFilterContext *ctx, int on_request)
{
    BlockwarpContext *s = ctx->priv;
    AVFilterContext *origin;
    AVFrame *frame;
    int ret;

    while (!on_request || ff_outlink_frame_wanted(ctx->outputs[0])) {
        if ((ret = ff_blockwarp_stream_receive(s->stream, &origin, &frame)) <= 0)
            return ret;
        if (ff_outlink_get_status(origin->outputs[0])) {
            av_frame_free(&frame);
            continue;
        }
        if (frame && (ret = ff_filter_frame(origin->outputs[0], frame)) < 0)
            return ret;
        /* Nothing else runs a retired graph. Its frames must reach any later stream before ours. */
        if (origin != ctx && ff_blockwarp_context(origin)->retired &&
            (ret = ff_blockwarp_run_downstream(origin)) < 0)
            return ret;
    }
    return 1;
}

/* Ends the stream, and then is as deliver(). */
static int drain(AVFilterContext *ctx, int on_request)
{
    BlockwarpContext *s = ctx->priv;
    int ret;

    if ((ret = ff_blockwarp_stream_end(s->stream)) < 0 || (ret = deliver(ctx, on_request)))
        return ret;
    return ff_blockwarp_stream_flush(s->stream);
}

/* Returns as deliver() does. */
static int filter_frame(AVFilterContext *ctx, AVFrame *frame)
{
    BlockwarpContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0];
    const int in_order = ff_blockwarp_stream_is_in_order(s->stream, frame, inlink->time_base);
    /* Filters such as setpts start their times over in a rebuilt graph. */
    const int starts_over = !in_order && frame->pts != AV_NOPTS_VALUE &&
                            ff_filter_link(inlink)->frame_count_out == 1;
    int ret;

    if (!in_order && !starts_over) {
        av_log_once(ctx, AV_LOG_WARNING, AV_LOG_DEBUG, &s->told_of_disorder,
                    "Dropping a frame whose time is unknown, or not later than the last frame's.\n");
        av_frame_free(&frame);
        return 0;
    }
    /* A frame that is left alone must not overtake those in flight. */
    if ((ctx->is_disabled || starts_over || ff_blockwarp_stream_needs_end(s->stream, frame)) &&
        (ret = drain(ctx, 0)) < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if (ctx->is_disabled)
        return ff_filter_frame(ctx->outputs[0], frame);
    ret = ff_blockwarp_stream_send(s->stream, ctx, frame);
    return ret < 0 ? ret : deliver(ctx, s->on_request);
}

static int end_stream(AVFilterContext *ctx, int on_request)
{
    BlockwarpContext *s = ctx->priv;
    const int ret = s->ended ? 0 : drain(ctx, on_request);

    s->ended = ret <= 0;
    return ret;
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
        return s->retired ? 0 : end_stream(ctx, 0);
    }

    if (s->stream->rate.num && !s->retired) /* Frames may have waited for a request. */
        ret = deliver(ctx, s->on_request);
    while (!ret && (ret = ff_inlink_consume_frame(inlink, &frame)) > 0)
        ret = filter_frame(ctx, frame);
    /* A retired filter takes what its graph still brings, but neither asks for more nor ends. */
    if (ret || s->retired)
        return FFMIN(ret, 0);

    if (ff_outlink_get_status(inlink)) {
        if (!(ret = end_stream(ctx, s->on_request)) && ff_inlink_acknowledge_status(inlink, &status, &pts))
            ff_outlink_set_status(outlink, status, av_rescale_q_rnd(pts, inlink->time_base, outlink->time_base,
                                                                    AV_ROUND_UP | AV_ROUND_PASS_MINMAX));
        return FFMIN(ret, 0);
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
