/*
 * Oil paint through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/hwcontext.h"
#include "blockwarp_bridge.h"
#include "blockwarp_frames.h"
#include "video.h"

typedef struct GPUOilPaintContext {
    BlockwarpContext bw;

    char *radius, *levels, *softness;
} GPUOilPaintContext;

static bw_status create(const char *options, const bw_host *host, void **engine)
{
    bw_oilpaint *paint = NULL;
    const bw_status status = bw_oilpaint_create(options, host, &paint);

    *engine = paint;
    return status;
}

static void destroy(void *engine)
{
    bw_oilpaint_destroy(engine);
}

/**
 * Get a frame to paint into: the source's own pixels, unless something else uses them.
 *
 * @param target set to a frame that the caller must free, also on failure
 */
static int get_target(AVFilterLink *outlink, AVFrame *source, AVFrame **target)
{
    AVFrame *frame;
    int ret = 0;

    /* Only what the crop encloses is painted, so the rest must be copied. */
    if (source->hw_frames_ctx &&
        (source->crop_left || source->crop_right || source->crop_top || source->crop_bottom)) {
        *target = av_frame_clone(source);
        return *target ? ff_blockwarp_make_writable(outlink, target) : AVERROR(ENOMEM);
    }

    if (av_frame_is_writable(source))
        return (*target = av_frame_clone(source)) ? 0 : AVERROR(ENOMEM);

    if (!source->hw_frames_ctx && source->format == outlink->format &&
        source->width == outlink->w && source->height == outlink->h) {
        *target = ff_get_video_buffer(outlink, outlink->w, outlink->h);
        return *target ? av_frame_copy_props(*target, source) : AVERROR(ENOMEM);
    }

    if (!(frame = *target = av_frame_alloc()))
        return AVERROR(ENOMEM);
    /* A CUDA frame's pool grows on demand, and has a size of its own, which may be padded. */
    if (source->hw_frames_ctx && (ret = av_hwframe_get_buffer(source->hw_frames_ctx, frame, 0)) < 0)
        return ret;
    frame->format = source->format;
    frame->width  = source->width;
    frame->height = source->height;
    if (!source->hw_frames_ctx && (ret = av_frame_get_buffer(frame, 0)) < 0)
        return ret;
    return av_frame_copy_props(frame, source);
}

/* The engine is done with the source on return, or reads it in order on its CUDA stream. */
static int send_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame)
{
    AVFrame *source = *frame;
    bw_image from, to;
    int ret;

    if ((ret = get_target(ctx->outputs[0], source, frame)) >= 0 &&
        (ret = ff_blockwarp_image(ctx, source, &from)) >= 0 &&
        (ret = ff_blockwarp_image(ctx, *frame, &to)) >= 0)
        ret = ff_blockwarp_check(ctx, bw_oilpaint_send(stream->engine, &from, &to));
    av_frame_free(&source);
    return ret;
}

static bw_status send_end(void *engine)
{
    return bw_oilpaint_send(engine, NULL, NULL);
}

static int receive_frame(BlockwarpStream *stream, av_unused AVFilterContext *ctx,
                         av_unused AVFrame **frame)
{
    const bw_status status = bw_oilpaint_receive(stream->engine);

    return status == BW_OK ? 1 : ff_blockwarp_check(stream, status);
}

static bw_status adjust(void *engine, const char *options)
{
    return bw_oilpaint_adjust(engine, options);
}

static const BlockwarpEngineType oilpaint = {
    .id            = BW_ENGINE_OILPAINT,
    .create        = create,
    .destroy       = destroy,
    .send_frame    = send_frame,
    .send_end      = send_end,
    .receive_frame = receive_frame,
    .adjust        = adjust,
};

static av_cold int init(AVFilterContext *ctx)
{
    return ff_blockwarp_init(ctx, &oilpaint);
}

#define OPTION(name, help) \
    BLOCKWARP_OPTION(GPUOilPaintContext, name, help, BLOCKWARP_FLAGS | AV_OPT_FLAG_RUNTIME_PARAM)

static const AVOption gpu_oilpaint_options[] = {
    OPTION(radius,   "size of the brush: a square of side 2 * radius + 1 (from 1 to 64) (default 5)"),
    OPTION(levels,   "intensity bins; fewer give softer, blurred strokes (from 2 to 256) (default 20)"),
    OPTION(softness, "blends in nearly-fullest bins, which calms flicker (from 0 to 1) (default 0)"),

    BLOCKWARP_DEVICE_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(gpu_oilpaint);

const BlockwarpFilter ff_vf_gpu_oilpaint = {
    BLOCKWARP_PUBLIC(name)        = "gpu_oilpaint",
    BLOCKWARP_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Make an oil painting on the GPU or the CPU."),
    BLOCKWARP_PUBLIC(priv_class)  = &gpu_oilpaint_class,
    BLOCKWARP_PUBLIC(flags)       = AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL,
    .priv_size       = sizeof(GPUOilPaintContext),
    .init            = init,
    .uninit          = ff_blockwarp_uninit,
    .activate        = ff_blockwarp_activate,
    .process_command = ff_blockwarp_process_command,
    FILTER_INPUTS(ff_video_default_filterpad),
    FILTER_OUTPUTS(ff_video_default_filterpad),
    FILTER_QUERY_FUNC2(ff_blockwarp_query_formats),
};
