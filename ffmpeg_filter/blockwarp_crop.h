/*
 * Has FFmpeg's crop filter cut the CUDA frames that are on their way to blockwarp's filters.
 *
 * By itself it only sets such a frame's crop fields, and its output link keeps the whole size. So a
 * second crop is measured in the wrong picture, and most filters ignore both.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVFILTER_BLOCKWARP_CROP_H
#define AVFILTER_BLOCKWARP_CROP_H

#include "libavutil/pixdesc.h"
#include "blockwarp_relay.h"

/**
 * The format by which the crop filter is to work out its sizes: that of its input, or, for CUDA
 * frames that are to be cut, that of their pixels.
 */
const AVPixFmtDescriptor *ff_blockwarp_format_to_crop(AVFilterContext *crop);

/**
 * Cut such a frame, whose crop fields have been set, to the size of the output link. Other frames
 * are left alone. On failure the frame is freed.
 */
int ff_blockwarp_cut(AVFilterContext *crop, AVFrame **frame);

#endif /* AVFILTER_BLOCKWARP_CROP_H */
