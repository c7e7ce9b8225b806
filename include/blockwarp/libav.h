/* FFmpeg's frames as blockwarp's, and back, without a copy. All of it is inline and needs only
 * libavutil, of FFmpeg 5.1 or later, so the library itself is tied to no version of FFmpeg.
 * blockwarp.h does not include this header. Functions that can fail return 0 or an AVERROR code. */
#ifndef BLOCKWARP_LIBAV_H
#define BLOCKWARP_LIBAV_H

#include <blockwarp/core.h>
#include <blockwarp/filter.h>
#include <blockwarp/image.h>

#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <libavutil/frame.h>
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

/* Pixel formats ------------------------------------------------------------------------------- */

/* Whether `format` is the 8-bit format `example`, but for its depth and its alpha. */
static inline int bw_av_is_like(const AVPixFmtDescriptor *format,
                                const AVPixFmtDescriptor *example) {
    const AVComponentDescriptor *own = format->comp;
    const int bytes = (own->depth + 7) / 8;
    const int big_endian = (format->flags & AV_PIX_FMT_FLAG_BE) != 0;
    const uint64_t may_differ = AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_BE;
    int same = own->depth >= 8 && own->depth <= 16 &&
               (bytes == 1 || big_endian == AV_HAVE_BIGENDIAN) &&
               (format->flags | may_differ) == (example->flags | may_differ) &&
               format->log2_chroma_w == example->log2_chroma_w &&
               format->log2_chroma_h == example->log2_chroma_h;

    for (int c = 0; c < 3; c++)
        same &= own[c].step == example->comp[c].step * bytes &&
                own[c].offset == example->comp[c].offset * bytes;
    for (int c = 1; c < format->nb_components; c++)
        same &= own[c].depth == own->depth && own[c].shift == own->shift;
    return same;
}

/* The bw_format of a software pixel format of any depth, or -1 if no bw_image can describe it. */
static inline int bw_av_format(enum AVPixelFormat format) {
    static const struct {
        enum AVPixelFormat example;
        bw_format format;
    } layouts[] = {
        {AV_PIX_FMT_GRAY8, BW_FORMAT_GRAY},      {AV_PIX_FMT_YUV420P, BW_FORMAT_YUV420},
        {AV_PIX_FMT_YUV422P, BW_FORMAT_YUV422},  {AV_PIX_FMT_YUV444P, BW_FORMAT_YUV444},
        {AV_PIX_FMT_YUV440P, BW_FORMAT_YUV440},  {AV_PIX_FMT_YUV411P, BW_FORMAT_YUV411},
        {AV_PIX_FMT_YUV410P, BW_FORMAT_YUV410},  {AV_PIX_FMT_NV12, BW_FORMAT_NV12},
        {AV_PIX_FMT_NV21, BW_FORMAT_NV21},       {AV_PIX_FMT_NV16, BW_FORMAT_NV16},
        {AV_PIX_FMT_NV24, BW_FORMAT_NV24},       {AV_PIX_FMT_NV42, BW_FORMAT_NV42},
        {AV_PIX_FMT_RGB24, BW_FORMAT_RGB},       {AV_PIX_FMT_BGR24, BW_FORMAT_BGR},
        {AV_PIX_FMT_RGBA, BW_FORMAT_RGBA},       {AV_PIX_FMT_BGRA, BW_FORMAT_BGRA},
        {AV_PIX_FMT_ARGB, BW_FORMAT_ARGB},       {AV_PIX_FMT_ABGR, BW_FORMAT_ABGR},
        {AV_PIX_FMT_GBRP, BW_FORMAT_RGB_PLANAR},
    };
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);

    for (size_t i = 0; descriptor && i < sizeof layouts / sizeof *layouts; i++) {
        if (bw_av_is_like(descriptor, av_pix_fmt_desc_get(layouts[i].example)))
            return layouts[i].format;
    }
    return -1;
}

/* FFmpeg's number for a plane of a bw_image. Its planar RGB is in the order G, B, R. */
static inline int bw_av_plane(const AVPixFmtDescriptor *format, int plane) {
    return format->flags & AV_PIX_FMT_FLAG_RGB ? format->comp[plane].plane : plane;
}

/* A frame's tags ------------------------------------------------------------------------------ */

static inline bw_matrix bw_av_matrix(const AVFrame *frame) {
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
    default: /* Players take an untagged picture of high definition to be BT.709. */
        return frame->width >= 1280 || frame->height > 576 ? BW_MATRIX_BT709 : BW_MATRIX_BT601;
    }
}

/* The format of a frame's pixels: for a CUDA frame, that of its pool. */
static inline enum AVPixelFormat bw_av_software_format(const AVFrame *frame) {
    if (frame->format == AV_PIX_FMT_CUDA && frame->hw_frames_ctx)
        return ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format;
    return (enum AVPixelFormat)frame->format;
}

static inline bw_alpha bw_av_alpha(const AVFrame *frame) {
    if (!(av_pix_fmt_desc_get(bw_av_software_format(frame))->flags & AV_PIX_FMT_FLAG_ALPHA))
        return BW_ALPHA_IGNORED;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
    if (frame->alpha_mode == AVALPHA_MODE_PREMULTIPLIED)
        return BW_ALPHA_PREMULTIPLIED;
#endif
    return BW_ALPHA_STRAIGHT;
}

static inline bw_field_order bw_av_field_order(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const int interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED;
    const int top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const int interlaced = frame->interlaced_frame, top_first = frame->top_field_first;
#endif
    if (!interlaced)
        return BW_FIELD_ORDER_PROGRESSIVE;
    return top_first ? BW_FIELD_ORDER_TOP_FIRST : BW_FIELD_ORDER_BOTTOM_FIRST;
}

/* The member of a frame that holds its duration, in its time base. */
#if LIBAVUTIL_VERSION_MAJOR >= 58
#define BW_AV_DURATION(frame) ((frame)->duration)
#else
#define BW_AV_DURATION(frame) ((frame)->pkt_duration)
#endif

/* CUDA frames --------------------------------------------------------------------------------- */

/* The public members of AVCUDADeviceContext, whose own header would need CUDA's. */
typedef struct bw_av_cuda {
    void *context; /* For bw_host. */
    void *stream;
} bw_av_cuda;

/* `device` refers to an AVHWDeviceContext of type CUDA. */
static inline bw_av_cuda bw_av_cuda_of(const AVBufferRef *device) {
    bw_av_cuda cuda;
    memcpy(&cuda, ((const AVHWDeviceContext *)device->data)->hwctx, sizeof cuda);
    return cuda;
}

/* The bytes of FFmpeg's plane `plane` that come before the top left corner of the frame's crop. */
static inline ptrdiff_t bw_av_crop_offset(const AVFrame *frame, int plane) {
    const enum AVPixelFormat format = bw_av_software_format(frame);
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);
    const int is_chroma = plane == 1 || plane == 2;
    const int shift_x = is_chroma ? descriptor->log2_chroma_w : 0;
    const int shift_y = is_chroma ? descriptor->log2_chroma_h : 0;

    return (ptrdiff_t)(frame->crop_top >> shift_y) * frame->linesize[plane] +
           av_image_get_linesize(format, (int)(frame->crop_left >> shift_x << shift_x), plane);
}

/* From FFmpeg --------------------------------------------------------------------------------- */

/* Describes a frame in system or CUDA memory. FFmpeg leaves it to the reader of a CUDA frame to
 * obey its crop fields, so the image of such a frame is only what they enclose.
 * Returns AVERROR(ENOSYS) if the pixel format is not supported. */
static inline int bw_av_image(const AVFrame *frame, bw_image *image) {
    const int on_cuda = frame->format == AV_PIX_FMT_CUDA;
    const enum AVPixelFormat format = bw_av_software_format(frame);
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);
    const int layout = bw_av_format(format);

    memset(image, 0, sizeof *image);
    if (layout < 0)
        return AVERROR(ENOSYS);

    image->size = sizeof *image;
    image->width = frame->width;
    image->height = frame->height;
    image->format = (bw_format)layout;
    image->bit_depth = descriptor->comp[0].depth;
    image->bit_shift = descriptor->comp[0].shift;
    /* FFmpeg takes untagged gray, unlike untagged YUV, to have full range. */
    image->full_range = layout == BW_FORMAT_GRAY ? frame->color_range != AVCOL_RANGE_MPEG
                                                 : frame->color_range == AVCOL_RANGE_JPEG;
    image->matrix = bw_av_matrix(frame);
    image->alpha = bw_av_alpha(frame);
    image->field_order = bw_av_field_order(frame);
    if (frame->chroma_location > AVCHROMA_LOC_LEFT && frame->chroma_location <= AVCHROMA_LOC_BOTTOM)
        image->chroma_siting = (bw_chroma_siting)(frame->chroma_location - AVCHROMA_LOC_LEFT);

    if (on_cuda) {
        const AVHWFramesContext *pool = (const AVHWFramesContext *)frame->hw_frames_ctx->data;

        image->memory = BW_MEMORY_CUDA;
        image->cuda_stream = bw_av_cuda_of(pool->device_ref).stream;
        image->width -= (int)FFMIN(frame->crop_left + frame->crop_right, (size_t)frame->width);
        image->height -= (int)FFMIN(frame->crop_top + frame->crop_bottom, (size_t)frame->height);
    }
    for (int i = 0; i < av_pix_fmt_count_planes(format); i++) {
        const int plane = bw_av_plane(descriptor, i);

        image->planes[i] = frame->data[plane] + (on_cuda ? bw_av_crop_offset(frame, plane) : 0);
        image->strides[i] = frame->linesize[plane];
    }
    return 0;
}

/* Describes a frame for bw_filter_send(). `image` is that of bw_av_image(), and must outlive the
 * description. `time_base` is the unit of the frame's times, which FFmpeg keeps elsewhere. */
static inline bw_frame bw_av_frame(const AVFrame *frame, const bw_image *image,
                                   AVRational time_base) {
    bw_frame described;

    memset(&described, 0, sizeof described);
    described.size = sizeof described;
    described.image = image;
    described.pts = frame->pts;
    described.duration = BW_AV_DURATION(frame);
    described.time_base.num = time_base.num;
    described.time_base.den = time_base.den;
    return described;
}

/* To FFmpeg ----------------------------------------------------------------------------------- */

/* Gives a frame the times of a filter's result, and all other properties of the result's source.
 * The result's measures become metadata, with "lavfi.gpu_" before their names. */
static inline int bw_av_copy_properties(AVFrame *frame, const bw_frame *result,
                                        const AVFrame *source) {
    int error = av_frame_copy_props(frame, source);

    for (size_t i = 0; error >= 0 && i < result->measure_count; i++) {
        char key[64], value[32];

        (void)snprintf(key, sizeof key, "lavfi.gpu_%s", result->measure_names[i]);
        (void)snprintf(value, sizeof value, "%f", result->measures[i]);
        error = av_dict_set(&frame->metadata, key, value, 0);
    }
    frame->pts = result->pts;
    BW_AV_DURATION(frame) = result->duration;
    frame->time_base = av_make_q(result->time_base.num, result->time_base.den);
    return error;
}

static inline void bw_av_release_result(void *result, uint8_t *unused) {
    (void)unused;
    bw_frame_release((const bw_frame *)result);
}

static inline void bw_av_release_share(void *owner, uint8_t *unused) {
    AVBufferRef *reference = (AVBufferRef *)owner;
    (void)unused;
    av_buffer_unref(&reference);
}

/* Makes the empty `frame` a writable view of a result in host memory. `source` is the frame that
 * result->source names; only its format and its properties are read, so its pixels may be gone.
 *
 * The result is released with the frame's last reference, or at once on failure. Under a GPU its
 * memory is pinned. So copy the frames that you mean to keep in large numbers, or to upload with
 * av_hwframe_transfer_data(), which returns while CUDA is still reading pinned memory. */
static inline int bw_av_wrap(AVFrame *frame, const bw_frame *result, const AVFrame *source) {
    const bw_image *image = result->image;
    const enum AVPixelFormat format = bw_av_software_format(source);
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);
    AVBufferRef *owner = av_buffer_create(NULL, 0, bw_av_release_result, (void *)result, 0);
    int error;

    if (!owner) {
        bw_frame_release(result);
        return AVERROR(ENOMEM);
    }
    frame->format = format;
    frame->width = image->width;
    frame->height = image->height;
    error = bw_av_copy_properties(frame, result, source);

    /* Each plane is a buffer, since a filter such as pad uses whatever room a buffer has. */
    for (int i = 0; !error && i < av_pix_fmt_count_planes(format); i++) {
        const int plane = bw_av_plane(descriptor, i);
        const int shift_y = i == 1 || i == 2 ? descriptor->log2_chroma_h : 0;
        const size_t bytes = (size_t)(image->strides[i] * AV_CEIL_RSHIFT(image->height, shift_y));
        AVBufferRef *share = av_buffer_ref(owner);

        frame->data[plane] = (uint8_t *)image->planes[i];
        frame->linesize[plane] = (int)image->strides[i];
        if (share)
            frame->buf[i] =
                av_buffer_create(frame->data[plane], bytes, bw_av_release_share, share, 0);
        if (!frame->buf[i]) {
            av_buffer_unref(&share);
            error = AVERROR(ENOMEM);
        }
    }
    av_buffer_unref(&owner);
    if (error)
        av_frame_unref(frame);
    return error;
}

#ifdef __cplusplus
}
#endif

#endif
