/*
 * Translation between libavutil's types and libblockwarp's, for filters and decoders alike.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "libavutil/bprint.h"
#include "libavutil/hwcontext.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#endif
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "blockwarp_av.h"

/* A bw_format as AVPixFmtDescriptor would put it, but in samples, so that it serves any depth.
 * The command has its own translation, in cli/video/image.cpp: change the two together. */
typedef struct Layout {
    bw_format format;
    uint8_t rgb;
    uint8_t log2_chroma_w, log2_chroma_h;
    uint8_t step[3], offset[3];
} Layout;

static const Layout layouts[] = {
    { BW_FORMAT_GRAY,       0, 0, 0, { 1, 0, 0 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV420,     0, 1, 1, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV422,     0, 1, 0, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV444,     0, 0, 0, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV440,     0, 0, 1, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV411,     0, 2, 0, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_YUV410,     0, 2, 2, { 1, 1, 1 }, { 0, 0, 0 } },
    { BW_FORMAT_NV12,       0, 1, 1, { 1, 2, 2 }, { 0, 0, 1 } },
    { BW_FORMAT_NV21,       0, 1, 1, { 1, 2, 2 }, { 0, 1, 0 } },
    { BW_FORMAT_NV16,       0, 1, 0, { 1, 2, 2 }, { 0, 0, 1 } },
    { BW_FORMAT_NV24,       0, 0, 0, { 1, 2, 2 }, { 0, 0, 1 } },
    { BW_FORMAT_NV42,       0, 0, 0, { 1, 2, 2 }, { 0, 1, 0 } },
    { BW_FORMAT_RGB,        1, 0, 0, { 3, 3, 3 }, { 0, 1, 2 } },
    { BW_FORMAT_BGR,        1, 0, 0, { 3, 3, 3 }, { 2, 1, 0 } },
    { BW_FORMAT_RGBA,       1, 0, 0, { 4, 4, 4 }, { 0, 1, 2 } },
    { BW_FORMAT_BGRA,       1, 0, 0, { 4, 4, 4 }, { 2, 1, 0 } },
    { BW_FORMAT_ARGB,       1, 0, 0, { 4, 4, 4 }, { 1, 2, 3 } },
    { BW_FORMAT_ABGR,       1, 0, 0, { 4, 4, 4 }, { 3, 2, 1 } },
    { BW_FORMAT_RGB_PLANAR, 1, 0, 0, { 1, 1, 1 }, { 0, 0, 0 } },
};

/* Whether all samples are integers of one depth, each in a byte or a native word of its own. */
static int has_plain_samples(const AVPixFmtDescriptor *desc)
{
    const AVComponentDescriptor *first = &desc->comp[0];

    if (desc->flags & ~(AV_PIX_FMT_FLAG_BE  | AV_PIX_FMT_FLAG_PLANAR |
                        AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA))
        return 0;
    if (first->depth < 8 || first->depth > 16)
        return 0;
    if (first->depth > 8 && !!(desc->flags & AV_PIX_FMT_FLAG_BE) != HAVE_BIGENDIAN)
        return 0;
    for (int c = 1; c < desc->nb_components; c++)
        if (desc->comp[c].depth != first->depth || desc->comp[c].shift != first->shift)
            return 0;
    return 1;
}

static const Layout *find_layout(const AVPixFmtDescriptor *desc)
{
    const int bytes = desc->comp[0].depth > 8 ? 2 : 1;

    if (!has_plain_samples(desc))
        return NULL;

    for (int i = 0; i < FF_ARRAY_ELEMS(layouts); i++) {
        const Layout *layout = &layouts[i];
        int same = layout->rgb == !!(desc->flags & AV_PIX_FMT_FLAG_RGB) &&
                   layout->log2_chroma_w == desc->log2_chroma_w &&
                   layout->log2_chroma_h == desc->log2_chroma_h;

        for (int c = 0; c < 3; c++)
            same &= desc->comp[c].step   == layout->step[c]   * bytes &&
                    desc->comp[c].offset == layout->offset[c] * bytes;
        if (same)
            return layout;
    }
    return NULL;
}

int ff_blockwarp_supports(enum AVPixelFormat format)
{
    return find_layout(av_pix_fmt_desc_get(format)) != NULL;
}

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

int ff_blockwarp_options(void *ctx, const void *priv, bw_engine engine, int threads, char **options)
{
    const AVOption *option = NULL;
    AVBPrint text;
    int ret, complete;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&text, "threads=%d", threads);
    while ((option = av_opt_next(priv, option))) {
        const char *value = NULL;

        if (option->type == AV_OPT_TYPE_STRING)
            value = *(char *const *)((const uint8_t *)priv + option->offset);
        if (value) {
            av_bprintf(&text, ":%s=", option->name);
            av_bprint_escape(&text, value, ":", AV_ESCAPE_MODE_BACKSLASH, 0);
        }
    }

    complete = av_bprint_is_complete(&text);
    if ((ret = av_bprint_finalize(&text, options)) < 0)
        return ret;
    if (!complete)
        return AVERROR(ENOMEM);
    return ff_blockwarp_check(ctx, bw_options_check(engine, *options));
}

static void forward_log(void *ctx, bw_log_level level, const char *message)
{
    av_log(ctx, level == BW_LOG_ERROR   ? AV_LOG_ERROR   :
                level == BW_LOG_WARNING ? AV_LOG_WARNING :
                level == BW_LOG_INFO    ? AV_LOG_INFO    : AV_LOG_DEBUG, "%s\n", message);
}

bw_host ff_blockwarp_host(void *ctx, const AVBufferRef *device)
{
    bw_host host = { .size = sizeof(host), .log = forward_log, .log_opaque = ctx };

#if CONFIG_CUDA
    if (device) {
        const AVHWDeviceContext *hardware = (const AVHWDeviceContext *)device->data;

        host.cuda_context = ((const AVCUDADeviceContext *)hardware->hwctx)->cuda_ctx;
    }
#endif
    return host;
}

static bw_matrix frame_matrix(const AVFrame *frame)
{
    switch (frame->colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_SMPTE240M:
        return BW_MATRIX_BT709;
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return BW_MATRIX_BT601;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return BW_MATRIX_BT2020;
    default: /* As players guess. */
        return frame->width >= 1280 || frame->height > 576 ? BW_MATRIX_BT709 : BW_MATRIX_BT601;
    }
}

static bw_alpha frame_alpha(const AVFrame *frame, const AVPixFmtDescriptor *desc)
{
    if (!(desc->flags & AV_PIX_FMT_FLAG_ALPHA))
        return BW_ALPHA_IGNORED;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
    if (frame->alpha_mode == AVALPHA_MODE_PREMULTIPLIED)
        return BW_ALPHA_PREMULTIPLIED;
#endif
    return BW_ALPHA_STRAIGHT;
}

static bw_field_order frame_field_order(const AVFrame *frame)
{
    if (!(frame->flags & AV_FRAME_FLAG_INTERLACED))
        return BW_FIELD_ORDER_PROGRESSIVE;
    return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? BW_FIELD_ORDER_TOP_FIRST
                                                        : BW_FIELD_ORDER_BOTTOM_FIRST;
}

ptrdiff_t ff_blockwarp_crop_offset(const AVFrame *frame, enum AVPixelFormat format, int plane)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int is_chroma = plane == 1 || plane == 2;
    const int shift_x = is_chroma ? desc->log2_chroma_w : 0;
    const int shift_y = is_chroma ? desc->log2_chroma_h : 0;

    return (ptrdiff_t)(frame->crop_top >> shift_y) * frame->linesize[plane] +
           av_image_get_linesize(format, (int)(frame->crop_left >> shift_x << shift_x), plane);
}

int ff_blockwarp_image(void *ctx, const AVFrame *frame, bw_image *image)
{
    enum AVPixelFormat format = frame->format;
    const AVPixFmtDescriptor *desc;
    const Layout *layout;

    *image = (bw_image){ .size = sizeof(*image), .width = frame->width, .height = frame->height };

#if CONFIG_CUDA
    if (format == AV_PIX_FMT_CUDA && frame->hw_frames_ctx) {
        const AVHWFramesContext *frames = (const AVHWFramesContext *)frame->hw_frames_ctx->data;

        format             = frames->sw_format;
        image->memory      = BW_MEMORY_CUDA;
        image->cuda_stream = ((const AVCUDADeviceContext *)frames->device_ctx->hwctx)->stream;
        image->width      -= (int)FFMIN(frame->crop_left + frame->crop_right, frame->width);
        image->height     -= (int)FFMIN(frame->crop_top + frame->crop_bottom, frame->height);
    }
#endif

    desc   = av_pix_fmt_desc_get(format);
    layout = find_layout(desc);
    if (!layout) {
        av_log(ctx, AV_LOG_ERROR, "Pixel format %s is not supported.\n", desc->name);
        return AVERROR(ENOSYS);
    }

    image->format      = layout->format;
    image->bit_depth   = desc->comp[0].depth;
    image->bit_shift   = desc->comp[0].shift;
    image->matrix      = frame_matrix(frame);
    image->alpha       = frame_alpha(frame, desc);
    image->field_order = frame_field_order(frame);
    /* FFmpeg takes untagged gray, unlike untagged YUV, to have full range. */
    image->full_range  = layout->format == BW_FORMAT_GRAY ? frame->color_range != AVCOL_RANGE_MPEG
                                                          : frame->color_range == AVCOL_RANGE_JPEG;

    for (int i = 0; i < av_pix_fmt_count_planes(format); i++) {
        const int plane = layout->format == BW_FORMAT_RGB_PLANAR ? desc->comp[i].plane : i;

        image->planes[i]  = frame->data[plane] + (image->memory == BW_MEMORY_CUDA
                                                  ? ff_blockwarp_crop_offset(frame, format, plane) : 0);
        image->strides[i] = frame->linesize[plane];
    }
    return 0;
}
