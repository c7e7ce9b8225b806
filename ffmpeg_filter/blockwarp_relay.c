/*
 * Passes the filters' streams from each of ffmpeg's graphs to the one that replaces it.
 *
 * Graphs of one description list their filters in one order, so the nth of our filters, or the nth
 * sink, of one graph is the nth of the next. Names would not do, since they can repeat.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/mem.h"
#include "blockwarp_bridge.h"
#include "blockwarp_graph.h"
#include "blockwarp_relay.h"
#include "buffersink.h"

struct BlockwarpRelay {
    BlockwarpStream **streams;
    int nb_streams;
    AVFilterGraph **retired; ///< oldest first
    int nb_retired;
};

static int adopt_filter(BlockwarpRelay *relay, int index, AVFilterContext *ctx,
                        const BlockwarpProgram *program)
{
    BlockwarpContext *s = ctx->priv;
    int ret;

    if (index < relay->nb_streams)
        ff_blockwarp_stream_close(&s->stream, 0);
    else if ((ret = av_dynarray_add_nofree(&relay->streams, &relay->nb_streams, s->stream)) < 0)
        return ret;
    s->relayed         = 1;
    s->stream          = relay->streams[index];
    s->stream->program = *program;
    return s->stream->enable ? avfilter_process_command(ctx, "enable", s->stream->enable, NULL, 0, 0)
                             : 0;
}

int avfilter_blockwarp_adopt(BlockwarpRelay **relay, AVFilterGraph *graph,
                             const BlockwarpProgram *program)
{
    int index = 0, ret = 0;

    for (unsigned i = 0; ret >= 0 && i < graph->nb_filters; i++) {
        if (!ff_blockwarp_context(graph->filters[i]))
            continue;
        if (!*relay && !(*relay = av_mallocz(sizeof(**relay))))
            return AVERROR(ENOMEM);
        ret = adopt_filter(*relay, index++, graph->filters[i], program);
    }
    return ret;
}

static int peek(AVFilterContext *sink)
{
    return av_buffersink_get_frame_flags(sink, NULL,
                                         AV_BUFFERSINK_FLAG_PEEK | AV_BUFFERSINK_FLAG_NO_REQUEST);
}

static int has_output(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_blockwarp_is_sink(graph->filters[i]) && peek(graph->filters[i]) >= 0)
            return 1;
    return 0;
}

static int is_empty(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_blockwarp_holds_frames(graph->filters[i]))
            return 0;
    return !has_output(graph);
}

int avfilter_blockwarp_retire(BlockwarpRelay *relay, AVFilterGraph **pgraph)
{
    AVFilterGraph *graph = *pgraph;
    int ret;

    if (!relay || !graph)
        return 0;
    /* No request will come for frames that wait for one. */
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        BlockwarpContext *s = ff_blockwarp_context(graph->filters[i]);

        if (s && s->on_request) {
            s->on_request = 0;
            ff_filter_set_ready(graph->filters[i], 100);
        }
    }
    if ((ret = ff_blockwarp_run(graph)) < 0)
        return ret;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];
        BlockwarpContext *s = ff_blockwarp_context(ctx);

        if (!s)
            continue;
        s->retired = 1;
        av_freep(&s->stream->enable);
        if (ctx->enable_str && !(s->stream->enable = av_strdup(ctx->enable_str)))
            return AVERROR(ENOMEM);
    }

    if (is_empty(graph))
        return 0;
    if ((ret = av_dynarray_add_nofree(&relay->retired, &relay->nb_retired, graph)) >= 0)
        *pgraph = NULL;
    return ret;
}

static AVFilterContext *counterpart(const AVFilterGraph *graph, const AVFilterContext *sink)
{
    AVFilterContext **filter = graph->filters;
    int earlier_sinks = 0;

    for (AVFilterContext **other = sink->graph->filters; *other != sink; other++)
        earlier_sinks += ff_blockwarp_is_sink(*other);
    while (!ff_blockwarp_is_sink(*filter) || earlier_sinks-- > 0)
        filter++;
    return *filter;
}

static void free_empty_graphs(BlockwarpRelay *relay)
{
    int kept = 0;

    for (int i = 0; i < relay->nb_retired; i++)
        if (is_empty(relay->retired[i]))
            avfilter_graph_free(&relay->retired[i]);
        else
            relay->retired[kept++] = relay->retired[i];
    relay->nb_retired = kept;
}

static void close_sink(AVFilterContext *sink)
{
    AVFrame *peeked = av_frame_alloc();

    ff_inlink_set_status(sink->inputs[0], AVERROR_EOF);
    if (peeked)
        av_buffersink_get_frame_flags(sink, peeked, AV_BUFFERSINK_FLAG_NO_REQUEST);
    av_frame_free(&peeked);
}

AVFilterContext *avfilter_blockwarp_sink(BlockwarpRelay *relay, AVFilterContext *sink)
{
    if (!relay)
        return sink;

    for (int i = 0; i < relay->nb_retired; i++) {
        AVFilterContext *old = counterpart(relay->retired[i], sink);
        const int ret = peek(old);

        if (ret >= 0)
            return old;
        /* A filter such as trim=end_frame ended the old output. Its copy in the new graph counts
         * from 0 again, so the new output must be ended here. */
        if (ret == AVERROR_EOF) {
            close_sink(sink);
            break;
        }
    }
    free_empty_graphs(relay);
    return sink;
}

int avfilter_blockwarp_has_output(const BlockwarpRelay *relay)
{
    for (int i = 0; relay && i < relay->nb_retired; i++)
        if (has_output(relay->retired[i]))
            return 1;
    return 0;
}

int avfilter_blockwarp_finish(BlockwarpRelay *relay)
{
    int error = 0;

    for (int i = 0; relay && i < relay->nb_streams; i++) {
        const int ret = ff_blockwarp_stream_finish(relay->streams[i]);

        error = error ? error : ret;
    }
    return error;
}

int avfilter_blockwarp_free(BlockwarpRelay **prelay, int succeeded)
{
    BlockwarpRelay *relay = *prelay;
    int error = 0;

    if (!relay)
        return 0;
    for (int i = 0; i < relay->nb_retired; i++)
        avfilter_graph_free(&relay->retired[i]);
    for (int i = 0; i < relay->nb_streams; i++) {
        const int ret = ff_blockwarp_stream_close(&relay->streams[i], succeeded && !error);

        error = error ? error : ret;
    }
    av_free(relay->retired);
    av_free(relay->streams);
    av_freep(prelay);
    return error;
}
