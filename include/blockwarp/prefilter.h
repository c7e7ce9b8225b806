/* A temporal filter for the pictures that an encoder predicts others from. It takes out the noise
 * that would cost bits and predict nothing. */
#ifndef BLOCKWARP_PREFILTER_H
#define BLOCKWARP_PREFILTER_H

#include <blockwarp/motion.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BW_PREFILTER_RADIUS 4 /* The pictures that it uses on each side. */
#define BW_MAX_PREFILTER_STRENGTH 2

/* An unfiltered picture on the device. It may outlive the engine. */
typedef struct bw_source bw_source;

/* Copies a YUV or gray picture, without its alpha. Ordinary host memory has been read by the time
 * this returns. */
BW_API bw_status bw_me_keep_source(bw_me *me, const bw_image *image, bw_source **source);

BW_API void bw_source_destroy(bw_source *source);

typedef enum bw_picture_type { BW_PICTURE_I, BW_PICTURE_P, BW_PICTURE_B } bw_picture_type;

typedef struct bw_prefilter {
    size_t size;
    /* Consecutive pictures in the order of display: the current one, and up to BW_PREFILTER_RADIUS
     * on each side. The filter finds the cuts among them, and uses no picture beyond one. */
    const bw_source *const *sources;
    int32_t source_count;
    int32_t current; /* Its place in `sources`. */
    int32_t type;    /* A bw_picture_type. Filter a B picture only if it is a reference. */
    /* One more than the B pictures between it and the nearest earlier picture of its list 0: 1 in a
     * run of P pictures. For an I picture, what a P picture typically has. */
    int32_t spacing;
    int32_t qp;     /* The slice's, 0 to 51. */
    float strength; /* 0 to BW_MAX_PREFILTER_STRENGTH. 1 suits PSNR and SSIM; 0 changes nothing. */
} bw_prefilter;

/* Writes the filtered picture to `target`, which has the sources' size and format, and blocks until
 * it is there. It does not take turns with the engine's other calls. */
BW_API bw_status bw_me_prefilter(bw_me *me, const bw_prefilter *prefilter, const bw_image *target);

#ifdef __cplusplus
}
#endif

#endif
