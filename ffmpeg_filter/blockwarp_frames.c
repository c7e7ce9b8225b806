/*
 * What the filters do to a frame, in system or CUDA memory, before or after an engine has it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "libavutil/hwcontext.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#include "libavutil/cuda_check.h"
#endif
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "blockwarp_frames.h"
#include "filters.h"

int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **pframe)
{
    AVFrame *frame = *pframe;
    const int width = frame->width, height = frame->height;
    int ret;

    if (!frame->hw_frames_ctx && frame->format == inlink->format &&
        width == inlink->w && height == inlink->h)
        return ff_inlink_make_frame_writable(inlink, pframe);

    /* A CUDA copy comes from the frame's own pool, which grows on demand and is not the
     * decoder's few surfaces. It has the pool's size, which may be padded. */
    ret = av_frame_make_writable(frame);
    frame->width  = width;
    frame->height = height;
    return ret;
}

/* Gives frame the pixels of copy, unless ret says that copying failed. Frees copy. */
static int replace_pixels(AVFrame *frame, AVFrame *copy, int ret)
{
    if (ret >= 0 && (ret = av_frame_copy_props(copy, frame)) >= 0) {
        copy->width  = frame->width;
        copy->height = frame->height;
        av_frame_unref(frame);
        av_frame_move_ref(frame, copy);
    }
    av_frame_free(&copy);
    return ret;
}

int ff_blockwarp_download(AVFrame *frame, AVBufferRef **pool)
{
    AVFrame *copy;

    if (!(*pool = av_buffer_ref(frame->hw_frames_ctx)) || !(copy = av_frame_alloc()))
        return AVERROR(ENOMEM);
    return replace_pixels(frame, copy, av_hwframe_transfer_data(copy, frame, 0));
}

int ff_blockwarp_upload(AVFrame *frame, AVBufferRef *pool)
{
    AVFrame *copy = av_frame_alloc();
    int ret;

    if (!copy)
        return AVERROR(ENOMEM);
    if ((ret = av_hwframe_get_buffer(pool, copy, 0)) >= 0)
        ret = av_hwframe_transfer_data(copy, frame, 0);
    return replace_pixels(frame, copy, ret);
}

#if CONFIG_CUDA
/* Queues a copy of src, less its left and top crop, to the top left of dst. */
static int copy_to_corner(void *log_ctx, AVFrame *dst, const AVFrame *src)
{
    const AVHWFramesContext *frames = (const AVHWFramesContext *)src->hw_frames_ctx->data;
    const AVCUDADeviceContext *device = frames->device_ctx->hwctx;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frames->sw_format);
    CudaFunctions *cu = device->internal->cuda_dl;
    CUcontext unused;
    int ret;

    if ((ret = FF_CUDA_CHECK_DL(log_ctx, cu, cu->cuCtxPushCurrent(device->cuda_ctx))) < 0)
        return ret;
    for (int i = 0; ret >= 0 && i < av_pix_fmt_count_planes(frames->sw_format); i++) {
        const int is_chroma = i == 1 || i == 2;
        const int shift_x = is_chroma ? desc->log2_chroma_w : 0;
        const int shift_y = is_chroma ? desc->log2_chroma_h : 0;
        const int left = (int)src->crop_left >> shift_x << shift_x;
        const int top  = (int)src->crop_top  >> shift_y;
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = CU_MEMORYTYPE_DEVICE,
            .srcDevice     = (CUdeviceptr)src->data[i],
            .srcPitch      = src->linesize[i],
            .srcXInBytes   = av_image_get_linesize(frames->sw_format, left, i),
            .srcY          = top,
            .dstMemoryType = CU_MEMORYTYPE_DEVICE,
            .dstDevice     = (CUdeviceptr)dst->data[i],
            .dstPitch      = dst->linesize[i],
            .WidthInBytes  = av_image_get_linesize(frames->sw_format, src->width - left, i),
            .Height        = AV_CEIL_RSHIFT(src->height, shift_y) - top,
        };

        ret = FF_CUDA_CHECK_DL(log_ctx, cu, cu->cuMemcpy2DAsync(&copy, device->stream));
    }
    FF_CUDA_CHECK_DL(log_ctx, cu, cu->cuCtxPopCurrent(&unused));
    return ret;
}

/* Moving the planes' pointers would not do: NVENC and scale_cuda need them where a pool puts them. */
static int move_to_corner(AVFilterLink *inlink, AVFrame *frame, int width, int height)
{
    AVFrame *copy = av_frame_alloc();
    int ret;

    if (!copy)
        return AVERROR(ENOMEM);
    ret = av_hwframe_get_buffer(frame->hw_frames_ctx, copy, 0);
    /* A decoder's crop leaves the link as it was, and hwdownload reads as much as the link has. */
    if (ret >= 0 && (width < inlink->w || height < inlink->h))
        ret = av_hwframe_transfer_data(copy, frame, 0);
    if (ret >= 0)
        ret = copy_to_corner(inlink->dst, copy, frame);
    return replace_pixels(frame, copy, ret);
}
#endif

int ff_blockwarp_apply_crop(AVFilterLink *inlink, AVFrame *frame)
{
#if CONFIG_CUDA
    const size_t across = frame->crop_left + frame->crop_right;
    const size_t down   = frame->crop_top  + frame->crop_bottom;
    int width, height, ret;

    if (!frame->hw_frames_ctx || (!across && !down))
        return 0;
    if (across >= frame->width || down >= frame->height) {
        av_log(inlink->dst, AV_LOG_ERROR, "A crop of %zux%zu leaves nothing of a %dx%d frame.\n",
               across, down, frame->width, frame->height);
        return AVERROR(ERANGE);
    }

    /* After two crop filters the right and bottom fields are too small, but the link is right. */
    width  = FFMIN(frame->width  - (int)across, inlink->w);
    height = FFMIN(frame->height - (int)down,   inlink->h);
    if ((frame->crop_left || frame->crop_top) &&
        (ret = move_to_corner(inlink, frame, width, height)) < 0)
        return ret;
    frame->width     = width;
    frame->height    = height;
    frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
#endif
    return 0;
}
