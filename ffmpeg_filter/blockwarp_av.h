/*
 * Translation between libavutil's types and libblockwarp's, for filters and decoders alike.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef BLOCKWARP_AV_H
#define BLOCKWARP_AV_H

#include <blockwarp/blockwarp.h>

#include "libavutil/frame.h"
#include "libavutil/opt.h"

/* Every library that needs these functions compiles them for itself. Each ctx is for av_log(). */

/* An engine's options are strings, NULL unless given: the library parses them and supplies
 * defaults. Constants serve only the help. Tests hold each table equal to bw_option_at(). */
#define BLOCKWARP_OPTION(Context, name, help, option_flags) \
    { #name, help, offsetof(Context, name), AV_OPT_TYPE_STRING, .flags = (option_flags), .unit = #name }
#define BLOCKWARP_VALUE(option, name, help, option_flags) \
    { name, help, 0, AV_OPT_TYPE_CONST, .flags = (option_flags), .unit = #option }

/* For a Context that has the strings backend and device. */
#define BLOCKWARP_BACKEND_OPTIONS(Context, option_flags)                                              \
    BLOCKWARP_OPTION(Context, backend, "where the work is done (default auto)",        option_flags), \
    BLOCKWARP_VALUE(backend, "auto",      "a GPU if there is one, else the CPU",       option_flags), \
    BLOCKWARP_VALUE(backend, "cuda",      "an NVIDIA GPU",                             option_flags), \
    BLOCKWARP_VALUE(backend, "opencl",    "any OpenCL device; not for JPEG",           option_flags), \
    BLOCKWARP_VALUE(backend, "cpu",       "vector instructions on threads",            option_flags), \
    BLOCKWARP_VALUE(backend, "reference", "plain, slow code that defines the results", option_flags), \
    BLOCKWARP_OPTION(Context, device, "index within the back end; CUDA frames use their own GPU "     \
                     "(from 0 to 255) (default 0)", option_flags)

/**
 * The AVERROR code of a status that is an error.
 */
int ff_blockwarp_error(bw_status status);

/**
 * Log the library's message if status is an error.
 *
 * @return the matching AVERROR code, or 0 if status is not an error
 */
int ff_blockwarp_check(void *ctx, bw_status status);

/**
 * Join the string options of priv and a thread count into the library's form, and have the
 * library check them. Options that are NULL are left out, since the library's defaults depend
 * on what was given.
 *
 * @param options set to a string that the caller must av_free(), also on failure
 */
int ff_blockwarp_options(void *ctx, const void *priv, bw_engine engine, int threads, char **options);

/**
 * Describe what ctx lends to an engine: its log, and the context of a CUDA device.
 *
 * @param device NULL, or a CUDA AVHWDeviceContext that outlives the engine
 */
bw_host ff_blockwarp_host(void *ctx, const AVBufferRef *device);

/**
 * Whether a bw_image can describe this software pixel format.
 */
int ff_blockwarp_supports(enum AVPixelFormat format);

/**
 * The bytes of a plane that come before the top left corner of the frame's crop.
 *
 * @param format a software format: that of the frame, or of its pool
 */
ptrdiff_t ff_blockwarp_crop_offset(const AVFrame *frame, enum AVPixelFormat format, int plane);

/**
 * Describe a frame in system or CUDA memory, without copying it. FFmpeg leaves it to the reader of
 * a CUDA frame to obey its crop fields, so the image is only what they enclose.
 */
int ff_blockwarp_image(void *ctx, const AVFrame *frame, bw_image *image);

#endif /* BLOCKWARP_AV_H */
