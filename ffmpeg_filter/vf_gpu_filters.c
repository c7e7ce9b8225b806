/*
 * Every filter of <blockwarp/filter.h>, each under its name with "gpu_" in front.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "blockwarp_bridge.h"
#include "blockwarp_frames.h"
#include "blockwarp_tables.h"

typedef struct Engine {
    bw_filter *filter;
    int is_on_cpu;
    int64_t oldest;         ///< the library's number for the oldest frame that the stream holds
    const bw_frame *next;   ///< a result that waits for the frames before its source to be let go
    const bw_frame *copied; ///< the last result that was copied; releasing it waits for the copy
} Engine;

static const char *library_name(const BlockwarpStream *stream)
{
    return stream->filter_name + strlen(BLOCKWARP_PREFIX);
}

static bw_status describe(BlockwarpStream *stream, const char *options)
{
    bw_filter_timing timing = { .size = sizeof(timing) };
    const bw_status status = bw_filter_describe(library_name(stream), options, &timing);

    stream->has_references = timing.earlier || timing.later;
    stream->rate           = av_make_q(timing.rate.num, timing.rate.den);
    return status;
}

static int create(BlockwarpStream *stream, const char *options, const bw_host *host)
{
    bw_device_info device = { .size = sizeof(device) };
    Engine *engine = stream->engine = av_mallocz(sizeof(*engine));
    bw_status status;

    if (!engine)
        return AVERROR(ENOMEM);
    if ((status = bw_filter_create(library_name(stream), options, host, &engine->filter)) == BW_OK)
        status = bw_device_describe(bw_filter_device(engine->filter), &device);
    engine->is_on_cpu = !strcmp(device.backend, "cpu");
    return ff_blockwarp_check(stream, status);
}

static void destroy(void *opaque)
{
    Engine *engine = opaque;

    bw_frame_release(engine->next);
    bw_frame_release(engine->copied);
    bw_filter_destroy(engine->filter);
    av_free(engine);
}

static bw_status adjust(BlockwarpStream *stream, const char *options)
{
    const Engine *engine = stream->engine;

    return engine ? bw_filter_adjust(engine->filter, options)
                  : bw_filter_check(library_name(stream), options);
}

static int is_cropped_cuda(const AVFrame *frame)
{
    return frame->format == AV_PIX_FMT_CUDA &&
           (frame->crop_left || frame->crop_right || frame->crop_top || frame->crop_bottom);
}

static int send_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame)
{
    const Engine *engine = stream->engine;
    bw_image image;
    const bw_frame input = bw_av_frame(*frame, &image, ctx->inputs[0]->time_base);
    bw_status status;
    int ret;

    if ((ret = ff_blockwarp_image(ctx, *frame, &image)) < 0)
        return ret;
    if ((status = bw_filter_send(engine->filter, &input)) != BW_OK)
        return status < 0 ? ff_blockwarp_check(ctx, status) : AVERROR_BUG;

    /* A result is only what the crop encloses, so the rest is kept, and not in a decoder's surface. */
    if (is_cropped_cuda(*frame))
        return ff_blockwarp_make_writable(ctx->inputs[0], frame);
    /* The library is done with the pixels, or reads them in order on their CUDA stream. */
    for (int i = 0; i < AV_NUM_DATA_POINTERS; i++)
        av_buffer_unref(&(*frame)->buf[i]);
    return 0;
}

static bw_status send_end(void *engine)
{
    return bw_filter_send(((Engine *)engine)->filter, NULL);
}

static bw_status wait_for_oldest(void *engine)
{
    return bw_filter_wait(((Engine *)engine)->filter);
}

/* Makes a frame of the result's own memory, which the frame releases. */
static int wrap_result(BlockwarpStream *stream, const bw_frame *result, const AVFrame *source,
                       AVFrame **frame)
{
    int ret;

    if (!(*frame = av_frame_alloc())) {
        bw_frame_release(result);
        return AVERROR(ENOMEM);
    }
    /* The stream is the engine's log, so it must outlive what the engine made. */
    return (ret = bw_av_wrap(*frame, result, source)) < 0 ? ret
                                                          : ff_blockwarp_attach(*frame, stream->self);
}

/* Copies the result to a frame of FFmpeg's own memory, and leaves the result to the engine. */
static int copy_result(Engine *engine, AVFilterContext *ctx, const bw_frame *result,
                       const AVFrame *source, AVFrame **frame)
{
    bw_image target;
    int ret;

    bw_frame_release(engine->copied);
    engine->copied = result;

    ret = ff_blockwarp_get_frame_like(ctx->outputs[0], source, frame);
    if (ret >= 0 && is_cropped_cuda(source))
        ret = av_hwframe_transfer_data(*frame, source, 0);
    if (ret < 0 || (ret = bw_av_copy_properties(*frame, result, source)) < 0 ||
        (ret = ff_blockwarp_image(ctx, *frame, &target)) < 0)
        return ret;
    return ff_blockwarp_check(ctx, bw_frame_copy(result, &target));
}

static int receive_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **source,
                         AVFrame **output)
{
    Engine *engine = stream->engine;
    const bw_status status = engine->next ? BW_OK : bw_filter_receive(engine->filter, &engine->next);
    const bw_frame *result = engine->next;

    if (status != BW_OK && status != BW_END)
        return ff_blockwarp_check(stream, status);

    if (result && result->source == engine->oldest) {
        /* A GPU's results in host memory are pinned, and so are copied: a filter such as reverse
         * would pin them all, and hwupload frees a frame while a GPU still reads pinned memory. */
        const int ret = engine->is_on_cpu ? wrap_result(stream, result, *source, output)
                                          : copy_result(engine, ctx, result, *source, output);

        engine->next = NULL;
        av_frame_remove_side_data(*source, AV_FRAME_DATA_A53_CC); /* Captions must not repeat. */
        if (ret < 0 || stream->rate.num) /* At a rate of its own, the next may have this source too. */
            return ret < 0 ? ret : 1;
    }
    av_frame_free(source);
    engine->oldest++;
    return 1;
}

static const BlockwarpEngineType any_filter = {
    .describe      = describe,
    .create        = create,
    .destroy       = destroy,
    .send_frame    = send_frame,
    .send_end      = send_end,
    .wait          = wait_for_oldest,
    .receive_frame = receive_frame,
    .adjust        = adjust,
};

static av_cold int init(AVFilterContext *ctx)
{
    return ff_blockwarp_init(ctx, &any_filter);
}

#define DEFINE_FILTER(name, help, flags) BLOCKWARP_DEFINE_FILTER(name, help, flags, init);
BLOCKWARP_FILTERS(DEFINE_FILTER)
