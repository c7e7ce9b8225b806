/*
 * What the filters do to a frame, in system or CUDA memory, before or after an engine has it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_FRAMES_H
#define AVFILTER_BLOCKWARP_FRAMES_H

#include "avfilter.h"

/**
 * Get a frame with the size, the format and the kind of memory of model, whose pixels may be gone.
 *
 * @param frame set to a frame that the caller must free, also on failure
 */
int ff_blockwarp_get_frame_like(AVFilterLink *outlink, const AVFrame *model, AVFrame **frame);

/**
 * Have a frame from bw_av_wrap() keep owner alive until its planes have been freed.
 */
int ff_blockwarp_attach(AVFrame *frame, const AVBufferRef *owner);

/**
 * Give a frame pixels of its own unless it has them. Unlike ff_inlink_make_frame_writable(),
 * this also takes CUDA frames, and frames that no longer have their link's size.
 */
int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **frame);

/**
 * Give frame the pixels of copy, and free copy.
 *
 * @param ret how the copying went; after an error frame stays as it is, and that error is returned
 */
int ff_blockwarp_replace_pixels(AVFrame *frame, AVFrame *copy, int ret);

/**
 * Move a CUDA frame to system memory.
 *
 * @param pool set to a reference to its AVHWFramesContext, which the caller must free
 */
int ff_blockwarp_download(AVFrame *frame, AVBufferRef **pool);

/**
 * Move a frame back to the pool that it was downloaded from.
 */
int ff_blockwarp_upload(AVFrame *frame, AVBufferRef *pool);

#endif /* AVFILTER_BLOCKWARP_FRAMES_H */
