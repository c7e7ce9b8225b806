/*
 * JPEG and motion JPEG decoding through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config.h"

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "avcodec.h"
#include "blockwarp_av.h"
#include "blockwarp_tables.h"
#include "codec_internal.h"
#include "decode.h"
#include "gpu_jpeg_packet.h"
#include "hwconfig.h"

typedef struct PixelFormats {
    enum AVPixelFormat full_range; ///< in system memory, as the mjpeg decoder names it
    enum AVPixelFormat plain;      ///< for limited range, and on CUDA
} PixelFormats;

static const PixelFormats pixel_formats[] = {
    [BW_FORMAT_GRAY]   = { AV_PIX_FMT_GRAY8,    AV_PIX_FMT_GRAY8   },
    [BW_FORMAT_YUV420] = { AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P },
    [BW_FORMAT_YUV422] = { AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P },
    [BW_FORMAT_YUV444] = { AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P },
    [BW_FORMAT_YUV440] = { AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P },
    [BW_FORMAT_YUV411] = { AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P },
    [BW_FORMAT_YUV410] = { AV_PIX_FMT_YUV410P,  AV_PIX_FMT_YUV410P },
    [BW_FORMAT_RGB]    = { AV_PIX_FMT_RGB24,    AV_PIX_FMT_RGB24   },
};

/* What the pixel format was negotiated for. */
typedef struct Shape {
    int width, height, coded_height;
    enum AVPixelFormat format;
} Shape;

/* A frame that the engine has been given to fill. */
typedef struct Pending {
    AVFrame *frame;
    int unfinished; ///< pictures of it whose results have yet to arrive
    int error;
} Pending;

typedef struct GPUJPEGContext {
    BlockwarpOptions options;
    int64_t orient; ///< the option's value

    bw_jpeg *jpeg;
    const AVBufferRef *cuda_device; ///< avctx->hw_device_ctx, if that is one
    GPUJPEGStream stream;
    Shape shape;
    enum AVPixelFormat sw_format;

    Pending *pending; ///< oldest first
    int nb_pending;
    unsigned pending_bytes;
} GPUJPEGContext;

static av_cold int init(AVCodecContext *avctx)
{
    GPUJPEGContext *s = avctx->priv_data;
    const AVBufferRef *device = avctx->hw_device_ctx;
    char generic[96] = "orient=0", *own = NULL, *options = NULL;
    bw_host host;
    int ret;

    if (device && ((const AVHWDeviceContext *)device->data)->type == AV_HWDEVICE_TYPE_CUDA)
        s->cuda_device = device;
    host = ff_blockwarp_host(avctx, s->cuda_device);
    ff_gpu_jpeg_stream_init(&s->stream, avctx);

    if (avctx->err_recognition & AV_EF_EXPLODE)
        av_strlcat(generic, ":strict=1", sizeof(generic));
    if (avctx->flags & AV_CODEC_FLAG_LOW_DELAY && !*ff_blockwarp_option(&s->options, "async_depth"))
        av_strlcat(generic, ":async_depth=1", sizeof(generic));
    if (avctx->max_pixels < INT_MAX)
        av_strlcatf(generic, sizeof(generic), ":max_pixels=%"PRId64, avctx->max_pixels);

    if ((ret = av_opt_get_int(s, "orient", 0, &s->orient)) >= 0)
        ret = ff_blockwarp_join_options(&s->options, avctx->thread_count, &own);
    if (ret >= 0 && !(options = av_asprintf("%s:%s", own, generic)))
        ret = AVERROR(ENOMEM);
    if (ret >= 0)
        ret = ff_blockwarp_check(avctx, bw_jpeg_create(options, &host, &s->jpeg));
    av_free(own);
    av_free(options);
    return ret;
}

/* The formats that CUDA frames can have differ between versions of FFmpeg. */
static int cuda_can_hold(AVCodecContext *avctx, enum AVPixelFormat format)
{
    AVHWFramesConstraints *constraints = av_hwdevice_get_hwframe_constraints(avctx->hw_device_ctx, NULL);
    int found = 0;

    for (int i = 0; constraints && constraints->valid_sw_formats[i] != AV_PIX_FMT_NONE; i++)
        found |= constraints->valid_sw_formats[i] == format;
    av_hwframe_constraints_free(&constraints);
    return found;
}

static int create_cuda_frames(AVCodecContext *avctx, enum AVPixelFormat format)
{
    AVHWFramesContext *frames;

    av_buffer_unref(&avctx->hw_frames_ctx);
    if (!(avctx->hw_frames_ctx = av_hwframe_ctx_alloc(avctx->hw_device_ctx)))
        return AVERROR(ENOMEM);
    frames = (AVHWFramesContext *)avctx->hw_frames_ctx->data;
    frames->format    = AV_PIX_FMT_CUDA;
    frames->sw_format = format;
    frames->width     = avctx->coded_width;
    frames->height    = avctx->coded_height;
    return av_hwframe_ctx_init(avctx->hw_frames_ctx);
}

/* Why these frames cannot be CUDA frames, or NULL if they can. */
static const char *cuda_obstacle(GPUJPEGContext *s, const GPUJPEGPacket *packet, enum AVPixelFormat format)
{
    if (!strcmp(ff_blockwarp_option(&s->options, "output"), "gray"))
        return "CUDA frames cannot be gray";
    if (packet->crop_top)
        return "FFmpeg cannot crop Avid's padding from CUDA frames";
    if (format == AV_PIX_FMT_YUV420P && packet->height % 2)
        return "FFmpeg loses a row of chroma from 4:2:0 CUDA frames of odd height";
    return NULL;
}

/* Settles the size of frames, and where they live. */
static int negotiate(AVCodecContext *avctx, const GPUJPEGPacket *packet)
{
    GPUJPEGContext *s = avctx->priv_data;
    const bw_jpeg_info *info = &packet->pictures[0].info;
    const PixelFormats *formats = &pixel_formats[info->format];
    const Shape shape = { info->width, packet->height - packet->crop_top, packet->coded_height,
                          packet->limited_range ? formats->plain : formats->full_range };
    const enum AVPixelFormat offers[] = { AV_PIX_FMT_CUDA, shape.format, AV_PIX_FMT_NONE };
    const char *obstacle = cuda_obstacle(s, packet, formats->plain);
    int ret;

    if (!memcmp(&shape, &s->shape, sizeof(shape)))
        return 0;
    s->shape = (Shape){ 0 };

    if ((ret = ff_set_dimensions(avctx, shape.width, shape.coded_height)) < 0)
        return ret;
    avctx->height = shape.height;

    if (s->cuda_device && obstacle)
        av_log(avctx, AV_LOG_WARNING, "%s, so these frames are in system memory.\n", obstacle);
    avctx->pix_fmt = ff_get_format(avctx, s->cuda_device && !obstacle ? offers : offers + 1);
    if (avctx->pix_fmt == AV_PIX_FMT_NONE)
        return AVERROR(EINVAL);

    s->sw_format = shape.format;
    if (avctx->pix_fmt == AV_PIX_FMT_CUDA) {
        s->sw_format = cuda_can_hold(avctx, formats->plain) ? formats->plain : AV_PIX_FMT_0BGR32;
        if ((ret = create_cuda_frames(avctx, s->sw_format)) < 0)
            return ret;
    }
    s->shape = shape;
    return 0;
}

static int get_frame(AVCodecContext *avctx, const GPUJPEGPacket *packet, AVFrame *frame)
{
    const GPUJPEGContext *s = avctx->priv_data;
    const int rgb = av_pix_fmt_desc_get(s->sw_format)->flags & AV_PIX_FMT_FLAG_RGB;
    int ret;

    avctx->bits_per_raw_sample    = 8;
    avctx->colorspace             = rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT470BG;
    avctx->color_range            = packet->limited_range && !rgb ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    avctx->chroma_sample_location = AVCHROMA_LOC_CENTER;
    if (packet->sample_aspect_ratio.num)
        avctx->sample_aspect_ratio = packet->sample_aspect_ratio;

    if ((ret = ff_get_buffer(avctx, frame, 0)) < 0)
        return ret;
    avctx->sw_pix_fmt = s->sw_format; /* ff_get_buffer() takes us for a software decoder. */

    frame->height    = packet->height;
    frame->crop_top  = packet->crop_top;
    frame->pict_type = AV_PICTURE_TYPE_I;
    frame->flags    |= AV_FRAME_FLAG_KEY;
    return ff_gpu_jpeg_describe(avctx, packet, s->orient != 0, frame);
}

/* Narrows the image of a whole frame to the rows of one of its pictures. */
static bw_image rows_of(bw_image image, const GPUJPEGPacket *packet, int index, int log2_chroma_h)
{
    const GPUJPEGPicture *picture = &packet->pictures[index];

    image.height = picture->info.height;
    for (int i = 0; image.planes[i]; i++) {
        const int rows = AV_CEIL_RSHIFT(image.height, i ? log2_chroma_h : 0);
        const int first = picture->first_row + (packet->upside_down ? (rows - 1) * packet->nb_pictures : 0);

        image.planes[i]   = (uint8_t *)image.planes[i] + first * image.strides[i];
        image.strides[i] *= packet->upside_down ? -packet->nb_pictures : packet->nb_pictures;
    }
    return image;
}

/* Takes the results that are ready, and waits for one if the engine is full. */
static int receive_results(AVCodecContext *avctx)
{
    GPUJPEGContext *s = avctx->priv_data;
    bw_jpeg_result result = { .size = sizeof(result) };
    bw_status status;

    for (Pending *owner = s->pending; (status = bw_jpeg_receive(s->jpeg, &result)) == BW_OK;) {
        while (!owner->unfinished)
            owner++;
        owner->unfinished--;

        if (result.status < 0) {
            av_log(avctx, AV_LOG_ERROR, "%s\n", result.message);
            owner->error = ff_blockwarp_error(result.status);
        } else if (result.damaged) {
            av_log(avctx, AV_LOG_WARNING, "%s\n", result.message);
            owner->frame->decode_error_flags |= FF_DECODE_ERROR_INVALID_BITSTREAM;
        }
    }
    return ff_blockwarp_check(avctx, status);
}

/* Waits for every picture. The engine then takes a new stream. */
static int finish_frames(AVCodecContext *avctx)
{
    GPUJPEGContext *s = avctx->priv_data;
    const int ret = ff_blockwarp_check(avctx, bw_jpeg_send(s->jpeg, (bw_jpeg_file){ 0 }, NULL));

    return ret < 0 ? ret : receive_results(avctx);
}

static int fill(AVCodecContext *avctx, const GPUJPEGPacket *packet, Pending *pending)
{
    GPUJPEGContext *s = avctx->priv_data;
    bw_image whole;
    int ret;

    if ((ret = negotiate(avctx, packet)) < 0 ||
        (ret = get_frame(avctx, packet, pending->frame)) < 0 ||
        (ret = ff_blockwarp_image(avctx, pending->frame, &whole)) < 0)
        return ret;

    for (int i = 0; i < packet->nb_pictures; i++) {
        const bw_image image = rows_of(whole, packet, i, av_pix_fmt_desc_get(s->sw_format)->log2_chroma_h);

        if ((ret = ff_blockwarp_check(avctx, bw_jpeg_send(s->jpeg, packet->pictures[i].file, &image))) < 0)
            return ret;
        pending->unfinished++;
        if ((ret = receive_results(avctx)) < 0)
            return ret;
    }
    return 0;
}

/* A packet that fails keeps its place in the queue, so that errors come out in order too. */
static int start_frame(AVCodecContext *avctx, const AVPacket *pkt)
{
    GPUJPEGContext *s = avctx->priv_data;
    Pending *pending = av_fast_realloc(s->pending, &s->pending_bytes, (s->nb_pending + 1) * sizeof(*pending));
    GPUJPEGPacket packet;
    int ret;

    if (!pending)
        return AVERROR(ENOMEM);
    s->pending = pending;
    pending   += s->nb_pending;
    *pending   = (Pending){ .frame = av_frame_alloc() };
    if (!pending->frame)
        return AVERROR(ENOMEM);
    s->nb_pending++;

    if ((ret = ff_gpu_jpeg_read_packet(avctx, &s->stream, s->jpeg, pkt, &packet)) < 0 ||
        (ret = fill(avctx, &packet, pending)) < 0) {
        pending->error = ret;
        return finish_frames(avctx); /* Otherwise bad packets would pile up behind the last good one. */
    }
    pending->frame->pkt_dts = pkt->dts;
    return 0;
}

static int decode(AVCodecContext *avctx, AVFrame *frame, int *got_frame, AVPacket *pkt)
{
    GPUJPEGContext *s = avctx->priv_data;
    int ret;

    if (pkt->size && avctx->skip_frame >= AVDISCARD_ALL)
        return pkt->size;
    if ((ret = pkt->size ? start_frame(avctx, pkt) : finish_frames(avctx)) < 0)
        return ret;
    if (!s->nb_pending || s->pending->unfinished)
        return pkt->size;

    if ((ret = s->pending->error) >= 0) {
        av_frame_move_ref(frame, s->pending->frame);
        *got_frame = 1;
    }
    av_frame_free(&s->pending->frame);
    memmove(s->pending, s->pending + 1, --s->nb_pending * sizeof(*s->pending));
    return ret < 0 ? ret : pkt->size;
}

static void drop_frames(GPUJPEGContext *s)
{
    while (s->nb_pending)
        av_frame_free(&s->pending[--s->nb_pending].frame);
}

static void flush(AVCodecContext *avctx)
{
    if (finish_frames(avctx) >= 0)
        drop_frames(avctx->priv_data);
}

static av_cold int uninit(AVCodecContext *avctx)
{
    GPUJPEGContext *s = avctx->priv_data;

    bw_jpeg_destroy(s->jpeg); /* First, since it may still be writing to the frames. */
    drop_frames(s);
    av_freep(&s->pending);
    ff_gpu_jpeg_free_tables(&s->stream.tables);
    return 0;
}

static const AVClass gpu_jpeg_class = {
    .class_name = "gpu_jpeg",
    .item_name  = av_default_item_name,
    .option     = gpu_jpeg_options,
    .version    = LIBAVUTIL_VERSION_INT,
};

const FFCodec ff_gpu_jpeg_decoder = {
    .p.name         = "gpu_jpeg",
    CODEC_LONG_NAME("JPEG and motion JPEG on the GPU, with libjpeg-turbo's pixels"),
    .p.type         = AVMEDIA_TYPE_VIDEO,
    .p.id           = AV_CODEC_ID_MJPEG,
    .p.capabilities = AV_CODEC_CAP_DR1 | AV_CODEC_CAP_DELAY | AV_CODEC_CAP_OTHER_THREADS |
                      AV_CODEC_CAP_AVOID_PROBING | AV_CODEC_CAP_HYBRID,
    .p.priv_class   = &gpu_jpeg_class,
    .p.wrapper_name = "libblockwarp",
    .priv_data_size = sizeof(GPUJPEGContext),
    .init           = init,
    FF_CODEC_DECODE_CB(decode),
    .flush          = flush,
    .close          = uninit,
    .caps_internal  = FF_CODEC_CAP_SETS_PKT_DTS | FF_CODEC_CAP_AUTO_THREADS | FF_CODEC_CAP_ICC_PROFILES,
    .hw_configs     = (const AVCodecHWConfigInternal *const []) {
#if CONFIG_CUDA
        &(const AVCodecHWConfigInternal) {
            .public = { .pix_fmt     = AV_PIX_FMT_CUDA,
                        .methods     = AV_CODEC_HW_CONFIG_METHOD_HW_DEVICE_CTX,
                        .device_type = AV_HWDEVICE_TYPE_CUDA },
        },
#endif
        NULL
    },
};
