/*
 * Marks frames as interlaced where only the container says so, as with HuffYUV and HEVC.
 * cli/video/reader.cpp does the same for the command: change the two together.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ffmpeg_blockwarp.h"

enum AVFieldOrder blockwarp_stated_fields(const AVCodecParameters *stream)
{
    /* MPEG-2 states the field order in each frame. */
    return stream->codec_id == AV_CODEC_ID_MPEG2VIDEO ? AV_FIELD_UNKNOWN : stream->field_order;
}

void blockwarp_mark_fields(const FilterGraph *graph, InputFilterOptions *input, AVFrame *frame)
{
    const enum AVFieldOrder order = input->blockwarp_fields;

    if (!graph->blockwarp || order <= AV_FIELD_PROGRESSIVE)
        return;
    if (frame->flags & AV_FRAME_FLAG_INTERLACED) {
        input->blockwarp_fields = AV_FIELD_UNKNOWN; /* This stream's frames speak for themselves. */
        return;
    }
    frame->flags &= ~AV_FRAME_FLAG_TOP_FIELD_FIRST;
    frame->flags |= AV_FRAME_FLAG_INTERLACED;
    if (order == AV_FIELD_TT || order == AV_FIELD_TB)
        frame->flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}
