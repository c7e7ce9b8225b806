/*
 * Turns CUDA frames upright on their way to blockwarp's filters, as ffmpeg turns other frames.
 *
 * transpose_cuda does it on the GPU, where FFmpeg has that filter and it will do. Otherwise the
 * frames are downloaded for ffmpeg's own filters, and uploaded after them.
 *
 * SPDX-License-Identifier: MIT
 */

#include <math.h>

#include "libavutil/display.h"
#include "libavutil/hwcontext.h"
#include "ffmpeg_blockwarp.h"

static const AVHWFramesContext *frames_of(const BlockwarpInput *input)
{
    return (const AVHWFramesContext *)input->hw_frames->data;
}

/* 1, 0 or an error. */
static int needs_turning(const BlockwarpInput *input)
{
    if (!(input->flags & IFILTER_FLAG_AUTOROTATE) ||
        !input->hw_frames || frames_of(input)->format != AV_PIX_FMT_CUDA ||
        !(fabs(av_display_rotation_get(input->matrix)) > 1 || input->matrix[4] < 0))
        return 0;
    return avfilter_blockwarp_is_reached(input->destination);
}

/* The option of transpose_cuda, or NULL if that filter will not do. */
static const char *gpu_direction(const BlockwarpInput *input)
{
    const int32_t a = input->matrix[0], b = input->matrix[1];
    const int32_t c = input->matrix[3], d = input->matrix[4];

    if (!avfilter_get_by_name("transpose_cuda"))
        return NULL;
    if (!a && !d)
        return b > 0 ? (c > 0 ? "cclock_flip" : "clock") : (c > 0 ? "cclock" : "clock_flip");
    if (!b && !c)
        return a > 0 ? "vflip" : d > 0 ? "hflip" : "reversal";
    return NULL;
}

static int append(const BlockwarpInput *input, const char *name, const char *options)
{
    AVFilterContext *last = *input->last_filter, *ctx;
    const AVFilter *filter = avfilter_get_by_name(name);
    int ret;

    if (!filter) {
        av_log(NULL, AV_LOG_ERROR, "Turning CUDA frames upright needs the filter %s, which this "
               "FFmpeg lacks. -noautorotate leaves them as they are stored.\n", name);
        return AVERROR_FILTER_NOT_FOUND;
    }
    if (!(ctx = avfilter_graph_alloc_filter(last->graph, filter, name)) ||
        !(ctx->hw_device_ctx = av_buffer_ref(frames_of(input)->device_ref)))
        return AVERROR(ENOMEM);
    if ((ret = avfilter_init_str(ctx, options)) < 0 || (ret = avfilter_link(last, 0, ctx, 0)) < 0)
        return ret;
    *input->last_filter = ctx;
    return 0;
}

static int append_format(const BlockwarpInput *input)
{
    return append(input, "format", av_get_pix_fmt_name(frames_of(input)->sw_format));
}

int blockwarp_before_turning(const BlockwarpInput *input, const AVPixFmtDescriptor **desc)
{
    int ret = needs_turning(input);

    if (ret <= 0 || gpu_direction(input))
        return ret;
    av_log(NULL, AV_LOG_INFO, "CUDA frames pass through system memory to be turned upright.\n");
    *desc = av_pix_fmt_desc_get(frames_of(input)->sw_format);
    return (ret = append(input, "hwdownload", NULL)) < 0 ? ret : append_format(input);
}

int blockwarp_after_turning(const BlockwarpInput *input, int *turned)
{
    int ret = needs_turning(input);

    if (ret <= 0)
        return ret;
    if (*turned)
        return (ret = append_format(input)) < 0 ? ret : append(input, "hwupload", NULL);
    *turned = 1;
    return append(input, "transpose_cuda", gpu_direction(input));
}
