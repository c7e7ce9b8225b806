/* JPEG decoding with libjpeg-turbo's exact pixels: one picture, a batch, or a stream. */
#ifndef BLOCKWARP_JPEG_H
#define BLOCKWARP_JPEG_H

#include <blockwarp/core.h>
#include <blockwarp/image.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest width and height of a JPEG picture, and so of an image that it is decoded into. */
#define BW_JPEG_MAX_SIDE 65500
#define BW_JPEG_MAX_SCANS 1000

/* A file in host memory. Files come in arrays, so this struct has no `size` and never changes. */
typedef struct bw_jpeg_file {
    const void *data;
    size_t bytes;
} bw_jpeg_file;

/* The engine ---------------------------------------------------------------------------------- */

/* Any thread may use an engine, and several may decode on it at once. */
typedef struct bw_jpeg bw_jpeg;

/* `options` and `host` may be NULL. Blocks while the device starts, unless no back end or GPU
 * is named and `schedule` is auto or cpu: then the GPU starts once there is work enough for it. */
BW_API bw_status bw_jpeg_create(const char *options, const bw_host *host, bw_jpeg **jpeg);

/* Blocks until the pictures being decoded are done. Results not yet received are dropped. */
BW_API void bw_jpeg_destroy(bw_jpeg *jpeg);

/* Blocks while the device starts, if it has not yet. Unlike bw_me_device(), it can fail. */
BW_API bw_status bw_jpeg_device(bw_jpeg *jpeg, const bw_device **device);

/* Headers ------------------------------------------------------------------------------------- */

typedef enum bw_jpeg_colour {
    BW_JPEG_COLOUR_GRAY = 0,
    BW_JPEG_COLOUR_YCBCR = 1,
    BW_JPEG_COLOUR_RGB = 2,
    BW_JPEG_COLOUR_CMYK = 3,
    BW_JPEG_COLOUR_YCCK = 4
} bw_jpeg_colour;

typedef struct bw_jpeg_info {
    size_t size;
    /* The image to decode into. Its size is the upright one, unless orient=0. Its format follows
     * the option `output`: `native` gives gray or planar YUV where one of them fits the file and
     * the picture needs no turning, and otherwise RGB. */
    int32_t width, height;
    bw_format format;
    /* The file itself. */
    bw_jpeg_colour colour;
    int32_t components;
    uint8_t sampling_x[4], sampling_y[4];
    int32_t orientation; /* EXIF's, 1 to 8; 1 if there is none. */
    int32_t progressive, arithmetic;
} bw_jpeg_info;

/* Reads a file's header, up to its first scan, and touches no device. A NULL `jpeg` stands for the
 * default options. BW_ERROR_UNSUPPORTED names the kind of file, BW_ERROR_DATA what is wrong with
 * its frame header, and BW_ERROR_LIMIT the limit on its size. Decoding refuses these files too, and
 * may refuse others: for their tables, their scans, or the memory that they need. */
BW_API bw_status bw_jpeg_probe(const bw_jpeg *jpeg, bw_jpeg_file file, bw_jpeg_info *info);

/* The length of the file's first picture, after which a second picture or field may follow. Reads
 * all of that picture. Fails, with `*bytes` 0, for a refused header or too many scans. */
BW_API bw_status bw_jpeg_picture_bytes(bw_jpeg_file file, size_t *bytes);

/* An application segment or a comment, which is where EXIF, XMP and the like are kept. */
typedef struct bw_jpeg_segment {
    size_t size;
    int32_t marker;      /* 0xE0 + n for APPn, or 0xFE for a comment. */
    const uint8_t *data; /* Within the file, after the segment's length. */
    size_t bytes;
} bw_jpeg_segment;

/* Replaces `segment` with the file's next one, or with its first if `data` is NULL. Returns BW_END
 * at the first scan. */
BW_API bw_status bw_jpeg_next_segment(bw_jpeg_file file, bw_jpeg_segment *segment);

/* Sets `*bytes` to the size of the file's ICC profile, or to 0 if it is missing or incomplete.
 * Copies the profile if `capacity` is at least that size. Decoding does not apply it. */
BW_API bw_status bw_jpeg_icc_profile(bw_jpeg_file file, void *profile, size_t capacity,
                                     size_t *bytes);

/* Decoding ---------------------------------------------------------------------------------------
 * A picture is decoded into an image of yours, of 8 bits and the size that bw_jpeg_probe() gives.
 * Whatever the option `output`, its format may be
 *  - any of RGB, packed or planar; the fourth byte of a packed pixel becomes 255;
 *  - gray;
 *  - planar or semi-planar YUV with the file's own subsampling, for a YCbCr file that needs no
 *    turning. That is full-range BT.601.
 * An image in CUDA memory is written after what its `cuda_stream` holds at the time of the call.
 * In any memory, the image is complete when its result arrives, and any stream may then read it.
 */

/* The values of the option `schedule`. */
typedef enum bw_jpeg_schedule {
    BW_JPEG_SCHEDULE_AUTO = 0,
    BW_JPEG_SCHEDULE_CPU = 1,
    BW_JPEG_SCHEDULE_GPU = 2,
    BW_JPEG_SCHEDULE_SEQUENTIAL = 3,
    BW_JPEG_SCHEDULE_OVERLAPPED = 4,
    BW_JPEG_SCHEDULE_PIPELINED = 5,
    BW_JPEG_SCHEDULE_COMBINED = 6
} bw_jpeg_schedule;

/* The option's name for a bw_jpeg_schedule, such as "pipelined"; NULL for any other number. */
BW_API const char *bw_jpeg_schedule_name(int schedule);

typedef struct bw_jpeg_result {
    size_t size;
    bw_status status; /* Unless it is BW_OK, the image's pixels are undefined. */
    /* 1 if the file is damaged and the picture is what libjpeg-turbo makes of it. With strict=1
     * the status is BW_ERROR_DATA instead. */
    int32_t damaged;
    bw_jpeg_schedule schedule; /* The one that was used. */
    char message[256];         /* The error or the damage; otherwise empty. */
    int32_t reserved;
} bw_jpeg_result;

/* Blocks until done, and returns the picture's status. If `result` is NULL, damage is a warning in
 * the log. */
BW_API bw_status bw_jpeg_decode(bw_jpeg *jpeg, bw_jpeg_file file, const bw_image *image,
                                bw_jpeg_result *result);

/* Decodes `count` files of any sizes and kinds into as many images, as many at a time as the option
 * `max_memory` allows. Blocks until done. Each file gets its own result: a bad file or image fails
 * neither the call nor another picture. All images have one `size`, and so do all results. */
BW_API bw_status bw_jpeg_decode_batch(bw_jpeg *jpeg, size_t count, const bw_jpeg_file *files,
                                      const bw_image *images, bw_jpeg_result *results);

/* Streams ----------------------------------------------------------------------------------------
 * As core.h describes. A picture that fails says so in its result, and the stream goes on. */

/* Copies the file and decodes it in the background: leave the image's pixels alone until its result
 * has been received. An empty `file`, {NULL, 0}, with a NULL `image` ends the stream; any other
 * file with a NULL `image` is BW_ERROR_ARGUMENT. */
BW_API bw_status bw_jpeg_send(bw_jpeg *jpeg, bw_jpeg_file file, const bw_image *image);

/* Gives the next result. */
BW_API bw_status bw_jpeg_receive(bw_jpeg *jpeg, bw_jpeg_result *result);

/* The performance model ----------------------------------------------------------------------- */

typedef struct bw_jpeg_tuning {
    size_t size;
    double seconds;      /* How long the tuning took. */
    double median_error; /* Of predicted times, on held-out pictures; 0.05 is 5%. */
    char path[4096];     /* Where the profile was stored. */
} bw_jpeg_tuning;

/* Times this machine on pictures that it generates, fits the model behind the schedules, and stores
 * it where the option `profile_file` says, for engines created later. Takes what bw_jpeg_create()
 * takes, logs its progress at info level, and blocks for under a minute. `tuning` may be NULL. */
BW_API bw_status bw_jpeg_tune(const char *options, const bw_host *host, bw_jpeg_tuning *tuning);

#ifdef __cplusplus
}
#endif

#endif
