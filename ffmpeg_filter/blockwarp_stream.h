/*
 * A filter's engine, the frames that wait for it, and its dump. Under ffmpeg a stream outlives the
 * filter that made it, and serves the same filter of each rebuilt graph.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_STREAM_H
#define AVFILTER_BLOCKWARP_STREAM_H

#include <stdatomic.h>

#include "avfilter.h"
#include "blockwarp_av.h"
#include "blockwarp_relay.h"

typedef struct BlockwarpStream BlockwarpStream;

/* How a stream drives one of the library's engines. */
typedef struct BlockwarpEngineType {
    /* Check the options, and set the stream's has_references and rate. */
    bw_status (*describe)(BlockwarpStream *stream, const char *options);
    /* Set the stream's engine. Unless that is NULL it is destroyed, also after a failure. */
    int (*create)(BlockwarpStream *stream, const char *options, const bw_host *host);
    void (*destroy)(void *engine);
    /* Give *frame to the engine. The stream holds what is left in its place, also on failure. */
    int (*send_frame)(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame);
    bw_status (*send_end)(void *engine);
    /* Block until the oldest frame in flight is done. */
    bw_status (*wait)(void *engine);
    /**
     * Make the next frame to come out, or let go of the oldest held frame, or both.
     *
     * @param ctx    the filter that took source in; NULL if only the dump is wanted
     * @param source the oldest held frame; set to NULL once nothing more will come of it
     * @param output may be set to a frame, which the caller must free also on failure
     * @return 1, or 0 if the engine is not ready, or an error
     */
    int (*receive_frame)(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **source,
                         AVFrame **output);
    /* For a filter that has commands. The stream may have no engine yet. */
    bw_status (*adjust)(BlockwarpStream *stream, const char *options);
} BlockwarpEngineType;

/* It is also a context for av_log(). An error ends it, and later calls return the same error. */
struct BlockwarpStream {
    const AVClass *class;
    char *name;                 ///< of the filter's instance
    AVBufferRef *self;          ///< a reference to it keeps a closed stream valid for av_log()
    const char *filter_name;    ///< such as gpu_me
    const BlockwarpEngineType *type;
    int has_references;         ///< a frame's result depends on its neighbours of the same size
    AVRational rate;            ///< of the output; 0 if each frame gives one frame
    BlockwarpProgram program;   ///< all zero unless a relay has adopted the stream
    AVDictionary *options;      ///< as commands have left them
    char *enable;               ///< the timeline expression of the last filter that was retired
    int error;

    void *engine;               ///< made for the first frame, when its device is known
    AVBufferRef *hw_device;     ///< keeps the engine's CUDA context alive
    int width, height;          ///< of the last frame sent
    int64_t pts;                ///< of that frame
    AVRational time_base;       ///< of pts
    int told_of_download;
    atomic_int_least64_t deadline; ///< when the work is abandoned; 0 until the program is stopped

    struct BlockwarpHeld *held; ///< frames that wait for the engine, oldest first
    int64_t idle_since;         ///< when the filter last had a frame to work on, in microseconds
    int64_t mean_idle;          ///< how long it has lately waited for each frame

    char *dump_name;
    bw_dump *dump;              ///< opened for the first frame
    int flushes_each_frame;     ///< a frame is received only once it is in the dump
    int64_t frames_dumped;
};

/**
 * @param options in the library's form; they are checked here
 * @param stream  must be closed, also on failure, unless it is NULL
 */
int ff_blockwarp_stream_alloc(BlockwarpStream **stream, const BlockwarpEngineType *type,
                              AVFilterContext *ctx, const char *options);

/**
 * Change an option from the next frame on. A bad value changes nothing, and the stream goes on.
 */
int ff_blockwarp_stream_adjust(BlockwarpStream *s, const char *name, const char *value);

/**
 * Whether the stream must be ended, and its frames received, before this frame is sent.
 */
int ff_blockwarp_stream_needs_end(const BlockwarpStream *s, const AVFrame *frame);

/**
 * Whether the frame's time allows it to be the next. That matters only if the stream sets the rate.
 */
int ff_blockwarp_stream_is_in_order(const BlockwarpStream *s, const AVFrame *frame, AVRational time_base);

/**
 * Take over a frame, also on failure. Then receive until that returns 0.
 */
int ff_blockwarp_stream_send(BlockwarpStream *s, AVFilterContext *ctx, AVFrame *frame);

/**
 * Let every held frame be received. Frames that are sent afterwards go on in the same dump.
 */
int ff_blockwarp_stream_end(BlockwarpStream *s);

/**
 * Get the next frame to come out, or learn that no more will come of a held frame.
 *
 * @param ctx   set to the filter that sent the held frame
 * @param frame set to the frame, or to NULL
 * @return 1, or 0 if nothing is ready, or an error
 */
int ff_blockwarp_stream_receive(BlockwarpStream *s, AVFilterContext **ctx, AVFrame **frame);

/**
 * Whether more may yet come of a frame that ctx sent.
 */
int ff_blockwarp_stream_holds(const BlockwarpStream *s, const AVFilterContext *ctx);

/**
 * Add the next frame's field to the dump, if there is a dump.
 */
int ff_blockwarp_stream_dump(BlockwarpStream *s, const bw_field *field);

/**
 * Wait until the dump has been written.
 */
int ff_blockwarp_stream_flush(BlockwarpStream *s);

/**
 * Drop the held frames, once their results are in the dump. Their filters may be gone.
 */
int ff_blockwarp_stream_finish(BlockwarpStream *s);

/**
 * Free the stream.
 *
 * @param succeeded 1 publishes the dump; 0 leaves an older dump as it was
 */
int ff_blockwarp_stream_close(BlockwarpStream **s, int succeeded);

#endif /* AVFILTER_BLOCKWARP_STREAM_H */
