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
    bw_engine id;
    int has_references; ///< a frame's result depends on its neighbours of the same size

    bw_status (*create)(const char *options, const bw_host *host, void **engine);
    void (*destroy)(void *engine);
    /**
     * Give *frame to the engine, and leave in its place the frame that is to come out. The stream
     * keeps that frame, also on failure, for as long as the engine may write to it.
     */
    int (*send_frame)(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame);
    bw_status (*send_end)(void *engine);
    /**
     * Finish the oldest frame with its result.
     *
     * @param ctx the filter that took the frame in, or NULL if the frame will be dropped
     * @return 1, or 0 if the result is not ready, or an error
     */
    int (*receive_frame)(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame);
    /* For a filter that has commands. */
    bw_status (*adjust)(void *engine, const char *options);
} BlockwarpEngineType;

/* It is also a context for av_log(). An error ends it, and later calls return the same error. */
struct BlockwarpStream {
    const AVClass *class;
    char *name;
    const BlockwarpEngineType *type;
    BlockwarpProgram program;   ///< all zero unless a relay has adopted the stream
    AVDictionary *options;      ///< as commands have left them
    char *enable;               ///< the timeline expression of the last filter that was retired
    int error;

    void *engine;               ///< made for the first frame, when its device is known
    AVBufferRef *hw_device;     ///< keeps the engine's CUDA context alive
    int width, height;          ///< of the last frame sent
    int told_of_detour;
    atomic_int_least64_t deadline; ///< when the work is abandoned; 0 until the program is stopped

    struct BlockwarpHeld *held; ///< frames that wait for the engine, oldest first

    char *dump_name;
    bw_dump *dump;              ///< opened for the first frame
    int dumps_in_step;          ///< a frame is received only once it is in the dump
    int64_t frames_dumped;
};

/**
 * @param options checked, and in the library's form
 * @param stream  must be closed, also on failure, unless it is NULL
 */
int ff_blockwarp_stream_alloc(BlockwarpStream **stream, const BlockwarpEngineType *type,
                              const char *name, const char *options);

/**
 * Change an option from the next frame on. A bad value changes nothing, and the stream goes on.
 */
int ff_blockwarp_stream_adjust(BlockwarpStream *s, const char *name, const char *value);

/**
 * Whether the stream must be ended, and its frames received, before this frame is sent.
 */
int ff_blockwarp_stream_needs_end(const BlockwarpStream *s, const AVFrame *frame);

/**
 * Take over a frame, also on failure. Then receive until that returns 0.
 */
int ff_blockwarp_stream_send(BlockwarpStream *s, AVFilterContext *ctx, AVFrame *frame);

/**
 * Let every held frame be received. Frames that are sent afterwards go on in the same dump.
 */
int ff_blockwarp_stream_end(BlockwarpStream *s);

/**
 * @param ctx set to the filter that sent the frame
 * @return 1 with the oldest frame, or 0 if it is not ready, or an error
 */
int ff_blockwarp_stream_receive(BlockwarpStream *s, AVFilterContext **ctx, AVFrame **frame);

/**
 * Whether a frame that ctx sent has yet to be received.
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
