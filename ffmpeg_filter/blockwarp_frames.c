/*
 * What the filters do to a frame, in system or CUDA memory, before or after an engine has it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/hwcontext.h"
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
