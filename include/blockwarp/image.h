/* A view of a picture that the caller owns. */
#ifndef BLOCKWARP_IMAGE_H
#define BLOCKWARP_IMAGE_H

#include <blockwarp/core.h>

/* The largest width and height of a picture, for motion and the filters. */
#define BW_MAX_PICTURE_SIDE 16384

/* A `bit_depth` that only bw_me_flow() takes: aligned floats from 0 to 1, gray or RGB. */
#define BW_DEPTH_FLOAT 32

/* How samples are laid out, whatever their depth. Chroma planes round their size up. */
typedef enum bw_format {
    BW_FORMAT_GRAY = 0,
    /* Planes Y, U and V. */
    BW_FORMAT_YUV420 = 1,
    BW_FORMAT_YUV422 = 2,
    BW_FORMAT_YUV444 = 3,
    BW_FORMAT_YUV440 = 4,
    BW_FORMAT_YUV411 = 5,
    BW_FORMAT_YUV410 = 6,
    /* A plane of Y and one of chroma pairs. P010 is NV12 with bit_depth 10 and bit_shift 6. */
    BW_FORMAT_NV12 = 7,  /* 4:2:0, U first */
    BW_FORMAT_NV21 = 8,  /* 4:2:0, V first */
    BW_FORMAT_NV16 = 9,  /* 4:2:2, U first */
    BW_FORMAT_NV24 = 10, /* 4:4:4, U first */
    BW_FORMAT_NV42 = 11, /* 4:4:4, V first */
    /* One plane, its samples in the order of the name. A is alpha or padding. */
    BW_FORMAT_RGB = 12,
    BW_FORMAT_BGR = 13,
    BW_FORMAT_RGBA = 14,
    BW_FORMAT_BGRA = 15,
    BW_FORMAT_ARGB = 16,
    BW_FORMAT_ABGR = 17,
    /* Planes R, G and B. */
    BW_FORMAT_RGB_PLANAR = 18
} bw_format;

/* Where a picture lives, which also settles how long the library reads it. A stream's target
 * is the exception: in any memory, an image given to bw_jpeg_send(), or a target given to
 * bw_oilpaint_send(), is the library's until its result has been received. */
typedef enum bw_memory {
    /* Ordinary memory. A call is done with it when it returns. */
    BW_MEMORY_HOST = 0,
    /* From bw_buffer_create(), or page-locked otherwise. It is read and written in the background:
     * leave it alone until the first result that depends on it has arrived. */
    BW_MEMORY_PINNED = 1,
    /* Device memory of the engine's CUDA context. It is read and written in order on
     * `cuda_stream`, so what you queue there after the call may overwrite or use it. */
    BW_MEMORY_CUDA = 2
} bw_memory;

/* The matrix between RGB and YUV. It affects only the colours that overlays are drawn in. */
typedef enum bw_matrix { BW_MATRIX_BT709 = 0, BW_MATRIX_BT601 = 1, BW_MATRIX_BT2020 = 2 } bw_matrix;

/* What planes[3], or the A of a packed format, holds. Motion never looks at it. */
typedef enum bw_alpha {
    BW_ALPHA_IGNORED = 0,      /* Padding, or anything else: it passes through and has no say. */
    BW_ALPHA_STRAIGHT = 1,     /* Opacity. */
    BW_ALPHA_PREMULTIPLIED = 2 /* Opacity, which the colours have been multiplied by. */
} bw_alpha;

/* Whether the even and the odd rows are two fields, and which of them is shown first. */
typedef enum bw_field_order {
    BW_FIELD_ORDER_PROGRESSIVE = 0,
    BW_FIELD_ORDER_TOP_FIRST = 1,
    BW_FIELD_ORDER_BOTTOM_FIRST = 2
} bw_field_order;

/* Where a subsampled chroma sample lies among its pixels. It matters only to stabilising. */
typedef enum bw_chroma_siting {
    BW_CHROMA_LEFT = 0,   /* As in MPEG-2, H.264 and HEVC. */
    BW_CHROMA_CENTRE = 1, /* As in JPEG. */
    BW_CHROMA_TOP_LEFT = 2,
    BW_CHROMA_TOP = 3,
    BW_CHROMA_BOTTOM_LEFT = 4,
    BW_CHROMA_BOTTOM = 5
} bw_chroma_siting;

typedef struct bw_image {
    size_t size;
    int32_t width, height; /* 1 to BW_MAX_PICTURE_SIDE; for the JPEG decoder, BW_JPEG_MAX_SIDE. */
    bw_format format;
    bw_memory memory;
    int32_t bit_depth;    /* 8 (or 0) in bytes; 9 to 16 in aligned, native-endian 16-bit words. */
    int32_t bit_shift;    /* Unused bits below a sample in its word. */
    void *planes[4];      /* Each plane's top row. planes[3] is alpha in planar formats, or NULL. */
    ptrdiff_t strides[4]; /* Bytes from a row to the one below it; may be negative. */
    void *cuda_stream;    /* A cudaStream_t; NULL is the default stream. */
    int32_t full_range;   /* Gray and YUV: 1 if black is 0, 0 if it is 16. RGB is always full. */
    bw_matrix matrix;
    bw_alpha alpha;
    bw_field_order field_order;
    bw_chroma_siting chroma_siting;
    int32_t reserved; /* 0. */
} bw_image;

#endif
