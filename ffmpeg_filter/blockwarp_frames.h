/*
 * What the filters do to a frame, in system or CUDA memory, before or after an engine has it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_FRAMES_H
#define AVFILTER_BLOCKWARP_FRAMES_H

#include "avfilter.h"

/**
 * Give a frame pixels of its own unless it has them. Unlike ff_inlink_make_frame_writable(),
 * this also takes CUDA frames, and frames that no longer have their link's size.
 */
int ff_blockwarp_make_writable(AVFilterLink *inlink, AVFrame **frame);

/**
 * Cut a CUDA frame to its crop fields, which are all that the crop filter sets in such a frame.
 * Other frames are left alone.
 */
int ff_blockwarp_apply_crop(AVFilterLink *inlink, AVFrame *frame);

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
