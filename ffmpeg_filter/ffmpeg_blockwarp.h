/*
 * blockwarp's part of the ffmpeg program. graft.sh inserts the calls.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef FFTOOLS_FFMPEG_BLOCKWARP_H
#define FFTOOLS_FFMPEG_BLOCKWARP_H

#include "libavfilter/blockwarp_relay.h"
#include "libavutil/pixdesc.h"
#include "ffmpeg.h"

/* These two are inserted beside the static variables that they read. */
int blockwarp_keeps_files(void);
int blockwarp_is_stopped(void);

/**
 * Hand a newly configured graph to a relay.
 */
int blockwarp_adopt(BlockwarpRelay **relay, AVFilterGraph *graph);

/**
 * The same for the graph inside an input that was opened with -f lavfi.
 */
int blockwarp_adopt_input(InputFile *file);

/**
 * After the run: publish the dumps if it succeeded.
 *
 * @return status, or an error if that was 0 and a dump has failed
 */
int blockwarp_end_run(int status);

/**
 * Add every file that the run reads or writes, as far as ffmpeg can know.
 */
int blockwarp_list_files(BlockwarpFiles *files);

int blockwarp_is_output(const char *name);

/**
 * The field order that a stream's frames may fail to state, for InputFilterOptions.blockwarp_fields.
 */
enum AVFieldOrder blockwarp_stated_fields(const AVCodecParameters *stream);

/**
 * Mark a frame with that field order, as the frame enters a graph that has one of blockwarp's filters.
 */
void blockwarp_mark_fields(const FilterGraph *graph, InputFilterOptions *input, AVFrame *frame);

/**
 * At the end of a video output's chain: make a new palette for a picture that had one before
 * blockwarp's filters, if the output takes nothing better.
 *
 * @param formats the options of the format filter that will follow
 */
int blockwarp_restore_palette(AVFilterContext **last_filter, int *pad, const char *formats);

/* A video input of a graph, while ffmpeg puts the filters that crop and turn it after its source. */
typedef struct BlockwarpInput {
    AVFilterContext **last_filter; ///< the end of that chain
    AVFilterContext *destination;  ///< the filter that the chain will feed
    const AVBufferRef *hw_frames;
    const int32_t *matrix;
    unsigned flags;                ///< IFILTER_FLAG_*
} BlockwarpInput;

/**
 * ffmpeg turns only frames in system memory upright. These two calls enclose that code, and see to
 * it that CUDA frames also reach blockwarp's filters upright.
 *
 * @param desc   the format that ffmpeg takes the chain to have, which this may change
 * @param turned ffmpeg's note of whether the frames are turned, which this may set
 */
int blockwarp_before_turning(const BlockwarpInput *input, const AVPixFmtDescriptor **desc);
int blockwarp_after_turning(const BlockwarpInput *input, int *turned);

#endif /* FFTOOLS_FFMPEG_BLOCKWARP_H */
