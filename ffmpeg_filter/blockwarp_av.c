/*
 * libblockwarp's options, errors and log in FFmpeg's terms, for filters and decoders alike.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/bprint.h"
#include "blockwarp_av.h"

int ff_blockwarp_error(bw_status status)
{
    switch (status) {
    case BW_ERROR_ARGUMENT:
    case BW_ERROR_OPTION:
    case BW_ERROR_LIMIT:       return AVERROR(EINVAL);
    case BW_ERROR_UNAVAILABLE: return AVERROR(ENODEV);
    case BW_ERROR_MEMORY:      return AVERROR(ENOMEM);
    case BW_ERROR_IO:          return AVERROR(EIO);
    case BW_ERROR_DATA:        return AVERROR_INVALIDDATA;
    case BW_ERROR_UNSUPPORTED: return AVERROR(ENOTSUP);
    case BW_ERROR_INTERRUPTED: return AVERROR_EXIT;
    default:                   return AVERROR_EXTERNAL;
    }
}

int ff_blockwarp_check(void *ctx, bw_status status)
{
    if (status >= 0)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%s\n", bw_error_message());
    return ff_blockwarp_error(status);
}

static const char *text_of(const BlockwarpOptions *options, const AVOption *option)
{
    return option->type == AV_OPT_TYPE_STRING ? *(char *const *)((const uint8_t *)options + option->offset)
                                              : NULL;
}

const char *ff_blockwarp_option(BlockwarpOptions *options, const char *name)
{
    const char *value = text_of(options, av_opt_find(options, name, NULL, 0, 0));

    return value ? value : "";
}

int ff_blockwarp_join_options(const BlockwarpOptions *options, int threads, char **joined)
{
    const AVOption *option = NULL;
    AVBPrint text;
    int ret, complete;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&text, "threads=%d", threads);
    while ((option = av_opt_next(options, option))) {
        const char *value = text_of(options, option);

        if (value) {
            av_bprintf(&text, ":%s=", option->name);
            av_bprint_escape(&text, value, ":", AV_ESCAPE_MODE_BACKSLASH, 0);
        }
    }

    complete = av_bprint_is_complete(&text);
    ret      = av_bprint_finalize(&text, joined);
    return complete ? ret : AVERROR(ENOMEM);
}

static void forward_log(void *ctx, bw_log_level level, const char *message)
{
    av_log(ctx, level == BW_LOG_ERROR   ? AV_LOG_ERROR   :
                level == BW_LOG_WARNING ? AV_LOG_WARNING :
                level == BW_LOG_INFO    ? AV_LOG_INFO    : AV_LOG_DEBUG, "%s\n", message);
}

bw_host ff_blockwarp_host(void *ctx, const AVBufferRef *device)
{
    return (bw_host){ .size = sizeof(bw_host), .log = forward_log, .log_opaque = ctx,
                      .cuda_context = device ? bw_av_cuda_of(device).context : NULL };
}

int ff_blockwarp_image(void *ctx, const AVFrame *frame, bw_image *image)
{
    const int ret = bw_av_image(frame, image);

    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR, "Pixel format %s is not supported.\n",
               av_get_pix_fmt_name(bw_av_software_format(frame)));
    return ret;
}
