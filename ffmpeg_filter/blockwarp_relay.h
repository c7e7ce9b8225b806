/*
 * The libavfilter functions that are called by the lines which graft.sh inserts into FFmpeg.
 *
 * When the picture changes, ffmpeg frees its graph without draining it, and builds another. A relay
 * passes the streams of blockwarp's filters from each graph to the next. A stream may still hold
 * frames of the old graph, which wait for later frames. So the relay keeps that graph, "retired",
 * until those frames have come out of its sinks. Dumps are published when the relay is freed, at
 * the end of the run.
 *
 * One thread at a time may use a relay. NULL is a relay that has met none of blockwarp's filters.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_RELAY_H
#define AVFILTER_BLOCKWARP_RELAY_H

#include "config.h"

#include "avfilter.h"

/* Encloses inserted code, so that a grafted tree also builds without --enable-libblockwarp. */
#if CONFIG_LIBBLOCKWARP
#define BLOCKWARP(...) __VA_ARGS__
#else
#define BLOCKWARP(...)
#endif

/* The names of blockwarp's filters begin with this. */
#define BLOCKWARP_PREFIX "gpu_"

/* The array and the names are from av_malloc(). */
typedef struct BlockwarpFiles {
    char **names;
    int count;
} BlockwarpFiles;

/* What a filter cannot know by itself. The functions are called from any thread. */
typedef struct BlockwarpProgram {
    int keeps_files;                          ///< no file may be replaced
    int (*list_files)(BlockwarpFiles *files); ///< adds the names and patterns that the run uses
    int (*is_output)(const char *name);       ///< the program itself writes that file
    int (*is_stopped)(void);                  ///< the user has asked the run to end
} BlockwarpProgram;

typedef struct BlockwarpRelay BlockwarpRelay;

/**
 * Let the filters of a newly configured graph go on with the streams of the last one, which had
 * the same description. The first graph's streams become the relay's, and it is made for them.
 */
int avfilter_blockwarp_adopt(BlockwarpRelay **relay, AVFilterGraph *graph,
                             const BlockwarpProgram *program);

/**
 * Before an adopted graph is freed to be rebuilt: if frames are still in it, take it over and set
 * *graph to NULL.
 */
int avfilter_blockwarp_retire(BlockwarpRelay *relay, AVFilterGraph **graph);

/**
 * The sink to read next in place of one of the current graph: its counterpart in a retired graph
 * if that has a frame, or else the sink itself. The result is valid until the next call.
 */
AVFilterContext *avfilter_blockwarp_sink(BlockwarpRelay *relay, AVFilterContext *sink);

/**
 * Whether a frame waits in a sink of a retired graph.
 */
int avfilter_blockwarp_has_output(const BlockwarpRelay *relay);

/**
 * Once no graph runs any more: finish writing the dumps.
 *
 * @return an error if any stream has failed
 */
int avfilter_blockwarp_finish(BlockwarpRelay *relay);

/**
 * @param succeeded 1 publishes the dumps; 0 leaves older dumps as they were
 */
int avfilter_blockwarp_free(BlockwarpRelay **relay, int succeeded);

/**
 * @return 1 if ctx is one of blockwarp's filters or feeds one, else 0, or an error
 */
int avfilter_blockwarp_is_reached(AVFilterContext *ctx);

/**
 * The graph of an input that the lavfi device reads, from its priv_data. graft.sh defines this
 * function in lavfi.c.
 */
AVFilterGraph *avdevice_blockwarp_graph(void *lavfi);

#endif /* AVFILTER_BLOCKWARP_RELAY_H */
