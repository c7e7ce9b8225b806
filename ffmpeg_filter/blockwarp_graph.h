/*
 * Walks through a filter graph, and runs a graph that ffmpeg has replaced.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_GRAPH_H
#define AVFILTER_BLOCKWARP_GRAPH_H

#include "avfilter.h"

int ff_blockwarp_is_sink(const AVFilterContext *ctx);

/**
 * Whether ctx is one of blockwarp's filters, and more may yet come of a frame that it took in.
 */
int ff_blockwarp_holds_frames(const AVFilterContext *ctx);

/**
 * Activate a graph's filters until none has anything to do.
 */
int ff_blockwarp_run(AVFilterGraph *graph);

/**
 * In a graph that gets no more input, bring the frames that ctx has passed on to the sinks. Where
 * they would wait for another input's next picture, they take its last one.
 */
int ff_blockwarp_run_downstream(AVFilterContext *ctx);

#endif /* AVFILTER_BLOCKWARP_GRAPH_H */
