/*
 * What a packet of JPEG or motion JPEG holds: one picture or two fields, and how to show them.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVCODEC_GPU_JPEG_PACKET_H
#define AVCODEC_GPU_JPEG_PACKET_H

#include "avcodec.h"
#include "blockwarp_av.h"
#include "gpu_jpeg_tables.h"

/* What the container and earlier packets have said. */
typedef struct GPUJPEGStream {
    int width, height; ///< the container's
    int bottom_first;  ///< whether a packet's first field is the lower one
    int field_height;  ///< of the last field, or 0
    int warned;        ///< of a missing field
    GPUJPEGTables tables;
} GPUJPEGStream;

typedef struct GPUJPEGPicture {
    bw_jpeg_file file;
    bw_jpeg_info info;
    int first_row; ///< of the frame: 1 for its bottom field, otherwise 0
} GPUJPEGPicture;

typedef struct GPUJPEGPacket {
    GPUJPEGPicture pictures[2];
    int nb_pictures;
    int height;
    int crop_top;     ///< rows of that height which are padding
    int coded_height; ///< with room for the chroma rows that each field rounds up to
    int limited_range, upside_down;
    AVRational sample_aspect_ratio; ///< 0 unless the picture has one
} GPUJPEGPacket;

void ff_gpu_jpeg_stream_init(GPUJPEGStream *stream, const AVCodecContext *avctx);

/**
 * Find the pictures of pkt, or log why there is none to decode. packet is valid while pkt is, and
 * until the next call.
 */
int ff_gpu_jpeg_read_packet(AVCodecContext *avctx, GPUJPEGStream *stream, const bw_jpeg *jpeg,
                            const AVPacket *pkt, GPUJPEGPacket *packet);

/**
 * Give a frame the packet's field order, ICC profile and, if orient is set, EXIF orientation.
 */
int ff_gpu_jpeg_describe(AVCodecContext *avctx, const GPUJPEGPacket *packet, int orient, AVFrame *frame);

#endif /* AVCODEC_GPU_JPEG_PACKET_H */
