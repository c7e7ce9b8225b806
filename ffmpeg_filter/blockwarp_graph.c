/*
 * Walks through a filter graph, and runs a graph that ffmpeg has replaced.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/mem.h"
#include "avfilter_internal.h"
#include "blockwarp_bridge.h"
#include "blockwarp_graph.h"
#include "framesync.h"

/* Some filters of one graph. The caller must av_free() the array. */
typedef struct FilterSet {
    AVFilterContext **filters;
    unsigned count;
} FilterSet;

static int contains(const FilterSet *set, const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < set->count; i++)
        if (set->filters[i] == ctx)
            return 1;
    return 0;
}

/* Adds a filter and all that it feeds. The links need not be complete, and may form loops. */
static int add_downstream(FilterSet *set, AVFilterContext *ctx)
{
    unsigned next = set->count;

    if (!set->filters && !(set->filters = av_calloc(ctx->graph->nb_filters, sizeof(*set->filters))))
        return AVERROR(ENOMEM);
    if (!contains(set, ctx))
        set->filters[set->count++] = ctx;
    for (; next < set->count; next++)
        for (unsigned pad = 0; pad < set->filters[next]->nb_outputs; pad++) {
            const AVFilterLink *link = set->filters[next]->outputs[pad];

            if (link && !contains(set, link->dst))
                set->filters[set->count++] = link->dst;
        }
    return 0;
}

int avfilter_blockwarp_is_reached(AVFilterContext *ctx)
{
    FilterSet set = { 0 };
    int ret = add_downstream(&set, ctx);

    for (unsigned i = 0; !ret && i < set.count; i++)
        ret = ff_blockwarp_context(set.filters[i]) != NULL;
    av_free(set.filters);
    return ret;
}

int ff_blockwarp_holds_frames(const AVFilterContext *ctx)
{
    const BlockwarpContext *s = ff_blockwarp_context(ctx);

    return s && ff_blockwarp_stream_holds(s->stream, ctx);
}

int ff_blockwarp_is_sink(const AVFilterContext *ctx)
{
    return !strcmp(ctx->filter->name, "buffersink") || !strcmp(ctx->filter->name, "abuffersink");
}

int ff_blockwarp_run(AVFilterGraph *graph)
{
    int ret;

    do {
        ret = ff_filter_graph_run_once(graph);
#ifdef FFERROR_BUFFERSRC_EMPTY
        if (ret == FFERROR_BUFFERSRC_EMPTY)
            ret = 0;
#endif
    } while (ret >= 0);
    return ret == AVERROR(EAGAIN) ? 0 : ret;
}

static int has_waiting_input(const AVFilterContext *ctx)
{
    for (unsigned pad = 0; pad < ctx->nb_inputs; pad++)
        if (!ff_outlink_frame_wanted(ctx->inputs[pad]) && !ff_outlink_get_status(ctx->inputs[pad]))
            return 1;
    return 0;
}

/* Has a filter such as overlay or hstack repeat an input's last picture once that input ends.
 * Returns 0 if the filter cannot do that. */
static int repeat_after_end(AVFilterContext *ctx, unsigned pad)
{
    FFFrameSync *sync = ctx->filter->priv_class ? av_opt_child_next(ctx->priv, NULL) : NULL;
    int64_t shortest;

    if (!sync || strcmp(sync->class->class_name, "framesync") != 0)
        return strstr(ctx->filter->name, "stack") &&
               av_opt_get_int(ctx->priv, "shortest", 0, &shortest) >= 0 && !shortest;
    if (pad == 0) /* The next graph makes a frame of each main picture that is still to come. */
        return 0;
    sync->in[pad].after = EXT_INFINITY;
    return 1;
}

/**
 * End the inputs that keep another input's frames waiting, and that nothing will feed again.
 *
 * @return how many were ended, or an error
 */
static int end_starved_inputs(AVFilterContext *ctx)
{
    FilterSet fed = { 0 };
    int ret = 0;

    if (ctx->nb_inputs < 2)
        return 0;
    for (unsigned i = 0; ret >= 0 && i < ctx->graph->nb_filters; i++)
        if (ff_blockwarp_holds_frames(ctx->graph->filters[i]))
            ret = add_downstream(&fed, ctx->graph->filters[i]);

    for (unsigned pad = 0; ret >= 0 && pad < ctx->nb_inputs; pad++) {
        AVFilterLink *link = ctx->inputs[pad];

        if (ff_outlink_frame_wanted(link) && !contains(&fed, link->src) &&
            has_waiting_input(ctx) && repeat_after_end(ctx, pad)) {
            ff_outlink_set_status(link, AVERROR_EOF, AV_NOPTS_VALUE);
            ret++;
        }
    }
    av_free(fed.filters);
    return ret;
}

static int pull_once(const FilterSet *set)
{
    for (unsigned i = 0; i < set->count; i++)
        if (ff_blockwarp_is_sink(set->filters[i]) && !ff_outlink_get_status(set->filters[i]->inputs[0]))
            ff_inlink_request_frame(set->filters[i]->inputs[0]);
    return ff_blockwarp_run(set->filters[0]->graph);
}

int ff_blockwarp_run_downstream(AVFilterContext *ctx)
{
    FilterSet set = { 0 };
    int ret = add_downstream(&set, ctx);
    /* One request for each queued frame. Requests until nothing comes would never end with an
     * endless source. */
    size_t pulls = 1;

    for (unsigned i = 0; i < set.count; i++)
        for (unsigned pad = 0; pad < set.filters[i]->nb_inputs; pad++)
            pulls += ff_inlink_queued_frames(set.filters[i]->inputs[pad]);

    for (; ret >= 0 && pulls > 0; pulls--) {
        ret = pull_once(&set);
        for (unsigned i = 0; ret >= 0 && i < set.count; i++)
            if ((ret = end_starved_inputs(set.filters[i])) > 0)
                pulls++;
    }
    av_free(set.filters);
    return FFMIN(ret, 0);
}
