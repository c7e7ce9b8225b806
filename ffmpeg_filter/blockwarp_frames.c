/*
 * What the filters do to a frame, in system or CUDA memory, before or after an engine has it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/hwcontext.h"
#include "blockwarp_av.h"
#include "blockwarp_frames.h"
#include "filters.h"
#include "video.h"

static int fits_link(const AVFrame *frame, const AVFilterLink *link)
{
    return !frame->hw_frames_ctx && frame->format == link->format &&
           frame->width == link->w && frame->height == link->h;
}

int ff_blockwarp_get_frame_like(AVFilterLink *outlink, const AVFrame *model, AVFrame **pframe)
{
    AVFrame *frame;
    int ret = 0;

    if (fits_link(model, outlink))
        return (*pframe = ff_get_video_buffer(outlink, outlink->w, outlink->h)) ? 0 : AVERROR(ENOMEM);

    if (!(frame = *pframe = av_frame_alloc()))
        return AVERROR(ENOMEM);
    /* A CUDA frame's pool grows on demand, and has a size of its own, which may be padded. */
    if (model->format == AV_PIX_FMT_CUDA)
        ret = av_hwframe_get_buffer(model->hw_frames_ctx, frame, 0);
    frame->format = model->format;
    frame->width  = model->width;
    frame->height = model->height;
    return model->format == AV_PIX_FMT_CUDA ? ret : av_frame_get_buffer(frame, 0);
}

int ff_blockwarp_attach(AVFrame *frame, const AVBufferRef *owner)
{
    AVBufferRef **slot = &frame->buf[av_pix_fmt_count_planes(frame->format)];
    AVBufferRef *share = av_buffer_ref(owner);

    /* In a buffer of its own, since a frame with a shared buffer is not writable. */
    if (share && (*slot = av_buffer_create(NULL, 0, bw_av_release_share, share, 0)))
        return 0;
    av_buffer_unref(&share);
    return AVERROR(ENOMEM);
}

int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **pframe)
{
    AVFrame *frame = *pframe;
    const int width = frame->width, height = frame->height;
    int ret;

    if (fits_link(frame, inlink))
        return ff_inlink_make_frame_writable(inlink, pframe);

    /* A CUDA copy comes from the frame's own pool, which grows on demand and is not the
     * decoder's few surfaces. It has the pool's size, which may be padded. */
    ret = av_frame_make_writable(frame);
    frame->width  = width;
    frame->height = height;
    return ret;
}

int ff_blockwarp_replace_pixels(AVFrame *frame, AVFrame *copy, int ret)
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
    return ff_blockwarp_replace_pixels(frame, copy, av_hwframe_transfer_data(copy, frame, 0));
}

int ff_blockwarp_upload(AVFrame *frame, AVBufferRef *pool)
{
    AVFrame *copy = av_frame_alloc();
    int ret;

    if (!copy)
        return AVERROR(ENOMEM);
    if ((ret = av_hwframe_get_buffer(pool, copy, 0)) >= 0)
        ret = av_hwframe_transfer_data(copy, frame, 0);
    return ff_blockwarp_replace_pixels(frame, copy, ret);
}
