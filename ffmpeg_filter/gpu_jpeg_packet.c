/*
 * What a packet of JPEG or motion JPEG holds: one picture or two fields, and how to show them.
 *
 * Motion JPEG has no standard. Where files leave room for doubt, they are read as the mjpeg decoder
 * reads them, so that either decoder can stand in for the other.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/display.h"
#include "libavutil/intreadwrite.h"
#include "decode.h"
#include "gpu_jpeg_packet.h"
#include "mjpeg.h"

/* Avid's header, in extradata or a comment, names the television system, and so the field order. */
static void read_avid_header(GPUJPEGStream *stream, const uint8_t *header, size_t size)
{
    enum { SYSTEM = 12, NTSC = 1, PAL = 2 };

    if (size > SYSTEM && (header[SYSTEM] == NTSC || header[SYSTEM] == PAL))
        stream->bottom_first = header[SYSTEM] == NTSC;
}

av_cold void ff_gpu_jpeg_stream_init(GPUJPEGStream *stream, const AVCodecContext *avctx)
{
    *stream = (GPUJPEGStream){ .width = avctx->coded_width, .height = avctx->coded_height };

    if (avctx->field_order == AV_FIELD_UNKNOWN)
        stream->bottom_first = avctx->codec_tag == MKTAG('M', 'J', 'P', 'G');
    else
        stream->bottom_first = avctx->field_order == AV_FIELD_BB;
    /* Avid's header begins with these two lengths. */
    if (avctx->extradata_size >= 8 && AV_RL32(avctx->extradata) == 44 && AV_RL32(avctx->extradata + 4) == 24)
        read_avid_header(stream, avctx->extradata, avctx->extradata_size);
}

/* The data from the first SOI marker on. Empty if there is no such marker. */
static bw_jpeg_file find_picture(const uint8_t *data, const uint8_t *end)
{
    for (; end - data >= 3; data++)
        if (data[0] == GPU_JPEG_MARKER_PREFIX && data[1] == SOI && data[2] == GPU_JPEG_MARKER_PREFIX)
            return (bw_jpeg_file){ data, end - data };
    return (bw_jpeg_file){ 0 };
}

/* Whether the packet is a file of another format that may embed a JPEG preview or tile, which
 * find_picture() would mistake for the picture. */
static int is_other_still(const AVPacket *pkt)
{
    static const struct { char magic[5]; int at; } kinds[] = {
        { "II*\0" }, { "MM\0*" }, { "II+\0" }, { "MM\0+" },                /* TIFF, and most raw files */
        { "IIRO" }, { "IIRS" }, { "MMOR" }, { "IIU\0" }, { "II\x1A\0" },   /* ORF, RW2, CRW */
        { "FUJI" }, { "FOVb" }, { "\0MRM" },                               /* RAF, X3F, MRW */
        { "ftyp", 4 }, { "jP  ", 4 }, { "JXL ", 4 },                       /* HEIF, CR3, JPEG 2000 and XL */
        { "8BPS" }, { "\x89PNG" }, { "WEBP", 8 }, { "DICM", 128 },         /* PSD, PNG, WebP, DICOM */
        { "%PDF" }, { "%!PS" }, { "\xC5\xD0\xD3\xC6" }, { "PK\3\4" },      /* PDF, EPS, ZIP */
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(kinds); i++)
        if (pkt->size >= kinds[i].at + 4 && !memcmp(pkt->data + kinds[i].at, kinds[i].magic, 4))
            return 1;
    return 0;
}

static int is_segment(const bw_jpeg_segment *segment, int marker, const char *start, size_t least)
{
    const size_t length = strlen(start);

    return segment->marker == marker && segment->bytes >= FFMAX(least, length) &&
           !memcmp(segment->data, start, length);
}

/* Returns whether the first picture calls itself a field. */
static int read_segments(const AVCodecContext *avctx, GPUJPEGStream *stream, GPUJPEGPacket *packet)
{
    bw_jpeg_segment segment = { .size = sizeof(segment) };
    int is_field = 0;

    while (bw_jpeg_next_segment(packet->pictures[0].file, &segment) == BW_OK) {
        const uint8_t *data = segment.data;

        if (is_segment(&segment, APP0, "JFIF", 12) && AV_RB16(data + 8) && AV_RB16(data + 10))
            packet->sample_aspect_ratio = av_make_q(AV_RB16(data + 8), AV_RB16(data + 10));
        else if (is_segment(&segment, APP0, "AVI1", 5))
            is_field = data[4] == 1 || data[4] == 2;
        else if (is_segment(&segment, COM, "AVID", 0))
            read_avid_header(stream, data, segment.bytes);
        else if (is_segment(&segment, COM, "CS=ITU601", 0))
            packet->limited_range = 1;
        else if (is_segment(&segment, COM, "Metasoft MJPEG Codec", 0) ||
                 (is_segment(&segment, COM, "Intel(R) JPEG Library, version 1", 0) && avctx->codec_tag))
            packet->upside_down = 1;
    }
    return is_field;
}

static bw_status probe(const bw_jpeg *jpeg, bw_jpeg_file file, GPUJPEGPicture *picture)
{
    *picture = (GPUJPEGPicture){ .file = file, .info.size = sizeof(picture->info) };
    return bw_jpeg_probe(jpeg, file, &picture->info);
}

/* The fields of a frame of odd height differ by a row. */
static int are_field_pair(const bw_jpeg_info *a, const bw_jpeg_info *b)
{
    return a->width == b->width && FFABS(a->height - b->height) <= 1 && a->format == b->format &&
           a->colour == b->colour;
}

/* Makes two fields of the packet, if its first picture is one. A lone field serves as both. */
static void pair_fields(AVCodecContext *avctx, GPUJPEGStream *stream, const bw_jpeg *jpeg,
                        GPUJPEGPacket *packet, int is_field)
{
    GPUJPEGPicture *first = &packet->pictures[0], *second = &packet->pictures[1];
    const uint8_t *data = first->file.data;
    size_t end;
    int top;

    if (first->info.width != stream->width || first->info.height >= stream->height * 3 / 4)
        return;
    if (bw_jpeg_picture_bytes(first->file, &end) == BW_OK &&
        probe(jpeg, find_picture(data + end, data + first->file.bytes), second) == BW_OK &&
        are_field_pair(&first->info, &second->info)) {
        first->file.bytes = end;
    } else if (is_field || first->info.height == stream->field_height) {
        av_log_once(avctx, AV_LOG_WARNING, AV_LOG_VERBOSE, &stream->warned,
                    "A packet holds one field of a frame, whose rows are shown twice.\n");
        *second = *first;
    } else {
        return;
    }

    stream->field_height = first->info.height;
    top = stream->bottom_first ^ packet->upside_down;
    packet->pictures[!top].first_row = 1;
    packet->nb_pictures  = 2;
    packet->height       = FFMIN(2 * packet->pictures[top].info.height, 2 * packet->pictures[!top].info.height + 1);
    packet->coded_height = 2 * FFALIGN(FFMAX(first->info.height, second->info.height), 4);
}

int ff_gpu_jpeg_read_packet(AVCodecContext *avctx, GPUJPEGStream *stream, const bw_jpeg *jpeg,
                            const AVPacket *pkt, GPUJPEGPacket *packet)
{
    bw_jpeg_file file = find_picture(pkt->data, pkt->data + pkt->size);
    int ret;

    /* Capture cards and HTTP cameras put headers of their own first. A still image has no codec tag. */
    if (!file.data || (!avctx->codec_tag && is_other_still(pkt)))
        file = (bw_jpeg_file){ pkt->data, pkt->size };

    *packet = (GPUJPEGPacket){ .nb_pictures = 1 };
    if ((ret = ff_blockwarp_check(avctx, probe(jpeg, file, &packet->pictures[0]))) < 0)
        return ret;
    packet->height = packet->coded_height = packet->pictures[0].info.height;
    pair_fields(avctx, stream, jpeg, packet, read_segments(avctx, stream, packet));

    /* Avid pads its pictures at the top. */
    if ((avctx->codec_tag == MKTAG('A', 'V', 'R', 'n') || avctx->codec_tag == MKTAG('A', 'V', 'D', 'J')) &&
        stream->height > 0)
        packet->crop_top = FFMAX(packet->height - stream->height, 0);

    for (int i = 0; i < packet->nb_pictures; i++) {
        GPUJPEGPicture *picture = &packet->pictures[i];

        if ((ret = ff_gpu_jpeg_carry_tables(&stream->tables, i, picture->info.width, &picture->file)) < 0)
            return ret;
    }
    return 0;
}

static int add_icc_profile(AVCodecContext *avctx, bw_jpeg_file file, AVFrame *frame)
{
    AVFrameSideData *side_data = NULL;
    size_t size;
    int ret;

    /* For a file that has been probed, it can only fail for want of memory. */
    if (bw_jpeg_icc_profile(file, NULL, 0, &size) != BW_OK)
        return AVERROR(ENOMEM);
    ret = size ? ff_frame_new_side_data(avctx, frame, AV_FRAME_DATA_ICC_PROFILE, size, &side_data) : 0;
    if (side_data && bw_jpeg_icc_profile(file, side_data->data, size, &size) != BW_OK)
        return AVERROR(ENOMEM);
    return ret;
}

static int add_display_matrix(AVCodecContext *avctx, int orientation, AVFrame *frame)
{
    /* Each of EXIF's orientations is a clockwise turn, and then perhaps a mirror. */
    static const struct { int degrees, mirrored; } turns[] = {
        [2] = { 0, 1 }, { 180, 0 }, { 180, 1 }, { 90, 1 }, { 90, 0 }, { 270, 1 }, { 270, 0 },
    };
    AVFrameSideData *side_data = NULL;
    const int ret = ff_frame_new_side_data(avctx, frame, AV_FRAME_DATA_DISPLAYMATRIX,
                                           9 * sizeof(int32_t), &side_data);

    if (side_data) {
        av_display_rotation_set((int32_t *)side_data->data, turns[orientation].degrees);
        av_display_matrix_flip((int32_t *)side_data->data, turns[orientation].mirrored, 0);
    }
    return ret;
}

int ff_gpu_jpeg_describe(AVCodecContext *avctx, const GPUJPEGPacket *packet, int orient, AVFrame *frame)
{
    const GPUJPEGPicture *first = &packet->pictures[0];
    int ret = 0;

    if (packet->nb_pictures == 2)
        frame->flags |= AV_FRAME_FLAG_INTERLACED | (first->first_row ? 0 : AV_FRAME_FLAG_TOP_FIELD_FIRST);
    if (orient && first->info.orientation != 1)
        ret = add_display_matrix(avctx, first->info.orientation, frame);
    return ret < 0 ? ret : add_icc_profile(avctx, first->file, frame);
}
