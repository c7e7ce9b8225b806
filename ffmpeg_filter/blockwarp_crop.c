/*
 * Has FFmpeg's crop filter cut the CUDA frames that are on their way to blockwarp's filters.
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
#include "blockwarp_av.h"
#include "blockwarp_crop.h"
#include "blockwarp_frames.h"
#include "filters.h"

const AVPixFmtDescriptor *ff_blockwarp_format_to_crop(AVFilterContext *crop)
{
    AVFilterLink *inlink = crop->inputs[0];
    const AVBufferRef *frames = ff_filter_link(inlink)->hw_frames_ctx;

    if (frames && inlink->format == AV_PIX_FMT_CUDA && avfilter_blockwarp_is_reached(crop) > 0)
        return av_pix_fmt_desc_get(((const AVHWFramesContext *)frames->data)->sw_format);
    return av_pix_fmt_desc_get(inlink->format);
}

/* Queues a copy of the output link's size, from the corner of the crop of src to that of dst. */
static int copy_to_corner(AVFilterContext *crop, AVFrame *dst, const AVFrame *src)
{
#if CONFIG_CUDA
    const AVHWFramesContext *frames = (const AVHWFramesContext *)src->hw_frames_ctx->data;
    const AVCUDADeviceContext *device = frames->device_ctx->hwctx;
    const enum AVPixelFormat format = frames->sw_format;
    CudaFunctions *cu = device->internal->cuda_dl;
    CUcontext unused;
    int ret;

    if ((ret = FF_CUDA_CHECK_DL(crop, cu, cu->cuCtxPushCurrent(device->cuda_ctx))) < 0)
        return ret;
    for (int i = 0; ret >= 0 && i < av_pix_fmt_count_planes(format); i++) {
        const int shift = i == 1 || i == 2 ? av_pix_fmt_desc_get(format)->log2_chroma_h : 0;
        const ptrdiff_t offset = bw_av_crop_offset(src, i);
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = CU_MEMORYTYPE_DEVICE,
            .srcDevice     = (CUdeviceptr)src->data[i],
            .srcPitch      = src->linesize[i],
            .srcXInBytes   = offset % src->linesize[i],
            .srcY          = offset / src->linesize[i],
            .dstMemoryType = CU_MEMORYTYPE_DEVICE,
            .dstDevice     = (CUdeviceptr)dst->data[i],
            .dstPitch      = dst->linesize[i],
            .WidthInBytes  = av_image_get_linesize(format, crop->outputs[0]->w, i),
            .Height        = AV_CEIL_RSHIFT(crop->outputs[0]->h, shift),
        };

        ret = FF_CUDA_CHECK_DL(crop, cu, cu->cuMemcpy2DAsync(&copy, device->stream));
    }
    FF_CUDA_CHECK_DL(crop, cu, cu->cuCtxPopCurrent(&unused));
    return ret;
#else
    return AVERROR(ENOSYS);
#endif
}

/* Moving the planes' pointers would not do: NVENC and scale_cuda need them where a pool puts them. */
static int move_to_corner(AVFilterContext *crop, AVFrame *frame)
{
    AVFrame *copy = av_frame_alloc();
    int ret;

    if (!copy)
        return AVERROR(ENOMEM);
    if ((ret = av_hwframe_get_buffer(frame->hw_frames_ctx, copy, 0)) >= 0)
        ret = copy_to_corner(crop, copy, frame);
    return ff_blockwarp_replace_pixels(frame, copy, ret);
}

int ff_blockwarp_cut(AVFilterContext *crop, AVFrame **pframe)
{
    const AVFilterLink *inlink = crop->inputs[0], *outlink = crop->outputs[0];
    AVFrame *frame = *pframe;
    int ret;

    if (frame->format != AV_PIX_FMT_CUDA || (outlink->w == inlink->w && outlink->h == inlink->h))
        return 0;

    /* The fields include the decoder's own crop, which the link knows nothing of. */
    frame->crop_left = FFMIN(frame->crop_left, inlink->w - outlink->w);
    frame->crop_top  = FFMIN(frame->crop_top,  inlink->h - outlink->h);
    if ((frame->crop_left || frame->crop_top) && (ret = move_to_corner(crop, frame)) < 0) {
        av_frame_free(pframe);
        return ret;
    }
    frame->width     = outlink->w;
    frame->height    = outlink->h;
    frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
    return 0;
}
