/* Motion estimation: a stream of frames, a single pair, or an encoder's prepared pictures. */
#ifndef BLOCKWARP_MOTION_H
#define BLOCKWARP_MOTION_H

#include <blockwarp/core.h>
#include <blockwarp/image.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BW_CTU_SIZE 64
#define BW_MAX_REFERENCES 8 /* Four in each direction. */

/* Options for a program that wants only `scene_cut` and `cut_score`. Those are the same for every
 * search, and this search does the least work. */
#define BW_ME_CUTS_ONLY "search=full:goal=coding:range=1:block=64:subpel=1"

/* Results ------------------------------------------------------------------------------------- */

/* In quarter pixels, x to the right and y down. */
typedef struct bw_vector {
    int16_t x, y;
} bw_vector;

/* HEVC's PartMode, with its numbers. Blocks of a fixed grid are 2Nx2N. */
typedef enum bw_part_mode {
    BW_PART_2Nx2N = 0,
    BW_PART_2NxN = 1,
    BW_PART_Nx2N = 2,
    BW_PART_2NxnU = 4,
    BW_PART_2NxnD = 5,
    BW_PART_nLx2N = 6,
    BW_PART_nRx2N = 7
} bw_part_mode;

/* HEVC's name for a bw_part_mode, such as "2NxnU"; NULL for any other number. */
BW_API const char *bw_part_mode_name(int part_mode);

/* The block at (x, y) of this frame matches the one at (x, y) + mv / 4 of the reference. Blocks
 * come in arrays, so this struct has no `size`: its 32 bytes never change. */
typedef struct bw_block {
    uint16_t x, y;
    uint8_t width, height; /* Clipped to the picture. */
    uint8_t cu_size;       /* The side of its CU, or of the fixed grid's blocks. */
    uint8_t part_mode;     /* A bw_part_mode. */
    bw_vector mv;
    int16_t reference;   /* The reference's frame number less this frame's: -1 is the previous. */
    uint8_t chosen;      /* 1 if it is part of the chosen partition. */
    uint8_t confidence;  /* 0 to 100: how far the vector can be trusted. */
    uint64_t distortion; /* In the option `metric`. */
    uint64_t cost;       /* Distortion + lambda * bits. */
} bw_block;

/* One frame's motion. The library owns it; it is immutable and may outlive its engine. A copy, or
 * one that you fill in, will do for bw_field_flow() and bw_dump_write() but for nothing else. Set
 * a copy's `size` to your own sizeof(bw_field): a later library's field is larger than the copy.
 * A copy's `dense` dies with the original, and a copy lacks the flow that dense=auto keeps for
 * dumps. */
typedef struct bw_field {
    size_t size;
    int64_t frame; /* Counted from 0 in a stream; 0 otherwise. */
    double time;   /* As given to bw_me_send(); NaN otherwise. */
    int32_t width, height;
    int32_t block_size; /* The fixed grid's, or 0 for the tree. */
    bw_memory memory;   /* Where `blocks` is: BW_MEMORY_HOST unless a bw_search says otherwise. */
    /* Blocks with earlier references, then those with later ones. The chosen blocks of one
     * direction tile the picture. None if the frame has no reference. */
    const bw_block *blocks;
    size_t block_count;
    /* Against the nearest earlier reference, or with dir=next the nearest later one. All 0 if
     * the frame has no such reference. */
    double mean_motion;     /* Pixels. */
    double mean_distortion; /* Per pixel. */
    int32_t scene_cut;      /* 1 if that reference belongs to another shot. */
    const void *self;       /* How the library tells its own fields from copies. */
    double cut_score;       /* 0 to 1; `scene_cut` is set from the option `cut_threshold` up. */
    /* a to f: the background at pixel (x, y) moves by (a x + b y + c, d x + e y + f) to that same
     * reference. All 0 across a cut, or if the picture has too little to follow. */
    double camera[6];
    /* With dense=1, the flow to the nearest earlier reference and to the nearest later one, laid
     * out like the `vectors` of one pair in bw_flow, and divided by that reference's distance.
     * Otherwise NULL. */
    const float *dense[2];
} bw_field;

/* Blocks in CUDA memory are reused at once, so your work on them must be done. May block. */
BW_API void bw_field_release(const bw_field *field);

/* With `dir=both`, name one: the first frame of a stream has only later references. */
typedef enum bw_direction {
    BW_DIRECTION_AUTO = 0, /* Earlier references, unless the field has only later ones. */
    BW_DIRECTION_PREV = -1,
    BW_DIRECTION_NEXT = 1
} bw_direction;

/* Fills `flow`, of shape (ceil(height / step), ceil(width / step), 2), with the vector in pixels
 * of the chosen block at each cell's top left; with NaN if the field has no block in `direction`.
 * Each vector is divided by the distance of its reference, so all are the motion of one frame.
 * A field that has `dense` gives that pixel's vector instead. The field must be in host memory. */
BW_API bw_status bw_field_flow(const bw_field *field, int step, bw_direction direction,
                               float *flow);

/* The engine ---------------------------------------------------------------------------------- */

/* Any thread may use an engine; calls on one engine take turns. */
typedef struct bw_me bw_me;

/* `options` and `host` may be NULL. Blocks while the device starts. */
BW_API bw_status bw_me_create(const char *options, const bw_host *host, bw_me **me);

/* Blocks until work in flight has ended. Fields not yet received are dropped; the dump holds all
 * that were. It replaces an older dump unless the stream or the last bw_me_send() failed. A failure
 * to finish the dump can only be logged here: drain the stream to see it. */
BW_API void bw_me_destroy(bw_me *me);

BW_API const bw_device *bw_me_device(const bw_me *me);

/* Searches `current` in `reference`, whose blocks report it as -1. Both have one size and depth.
 * Blocks until done. Ignores the options `dir`, `refs` and `dump`, but not `dump_pus`: with `all`
 * the field has every PU. */
BW_API bw_status bw_me_estimate(bw_me *me, const bw_image *current, const bw_image *reference,
                                const bw_field **field);

/* Paints what the options `show` and `draw` ask for onto `canvas`, which holds the picture that
 * this engine found `field` for. Blocks for a canvas in host memory; for one in CUDA memory, only
 * while its stream is many drawings behind. */
BW_API bw_status bw_me_draw(bw_me *me, const bw_field *field, const bw_image *canvas);

/* Streams ----------------------------------------------------------------------------------------
 * As core.h describes. Size and format may change between frames. Frames of different sizes, depths
 * or streams are not one another's references, but their numbers and the dump go on. With
 * async_depth=0, the default, the depth is from 4 to 16 and follows the size of the frames.
 *
 * A frame that is refused leaves the stream as it was. Any later failure, of the device or the
 * dump, ends it: both calls then return that same error, and the dump keeps its whole frames. */

/* Takes the next frame, shown at `time` seconds (NaN if unknown); NULL ends the stream. On a GPU it
 * only queues work; the CPU back ends do the work here. The first call opens the dump. */
BW_API bw_status bw_me_send(bw_me *me, const bw_image *image, double time);

/* Gives the next field, and hands it to the dump; with async_depth=1 it waits for that write.
 * With dump_pus=all the field has every PU. BW_END comes once the dump is whole. */
BW_API bw_status bw_me_receive(bw_me *me, const bw_field **field);

/* Blocks until the oldest frame in flight, if any, is done, so that bw_me_receive() gives its
 * field. It is for a live source, whose next frame is not worth waiting for. */
BW_API bw_status bw_me_wait(bw_me *me);

/* Says that you will give this engine's fields to bw_dump_write(), for a dump named `path`. With
 * dense=auto they then carry the dense flow that a .flo or .npy file needs. */
BW_API bw_status bw_me_expect_dump(bw_me *me, const char *path);

/* Before the first bw_me_send(): numbers frames from `first_frame`, and adds to the dump that an
 * earlier engine left rather than replace it. */
BW_API bw_status bw_me_resume(bw_me *me, int64_t first_frame);

/* For encoders -------------------------------------------------------------------------------- */

/* A picture on the engine's device, ready to be searched and to serve as a reference. */
typedef struct bw_picture bw_picture;

/* On a GPU it only queues work. The picture is for this engine alone, but may outlive it. */
BW_API bw_status bw_me_prepare(bw_me *me, const bw_image *image, bw_picture **picture);

/* Blocks until the picture's upload is done. */
BW_API void bw_picture_destroy(bw_picture *picture);

typedef struct bw_search {
    size_t size;
    const bw_picture *current;
    int32_t reference_count; /* At least 1, and at most 4 in each direction. */
    int32_t all_pus;         /* 1 lists every PU, 0 the chosen ones, whatever `dump_pus` says. */
    const bw_picture *references[BW_MAX_REFERENCES];
    /* What blocks report as `reference`: distinct, not 0, and negative for earlier pictures. */
    int16_t distances[BW_MAX_REFERENCES];
    /* For each reference NULL, or the vector that bits are counted from in each CTU, in raster
     * order and host memory. */
    const bw_vector *predictors[BW_MAX_REFERENCES];
    bw_memory result_memory; /* BW_MEMORY_CUDA leaves the field's blocks on the device. */
    int32_t reserved;        /* 0. */
} bw_search;

/* Blocks until done. Ignores the options `dir`, `refs`, `dump` and `dump_pus`. */
BW_API bw_status bw_me_search(bw_me *me, const bw_search *search, const bw_field **field);

/* Dense flow ---------------------------------------------------------------------------------- */

/* The pixel at (x, y) of a current picture is at (x, y) + its vector in that picture's reference.
 * All pictures have one size, format, depth and kind of memory. One that several pairs share is
 * prepared once.
 *
 * Results are planes of the pictures' size with no gaps, one pair's after another's. They are in
 * CUDA memory if the pictures are, and otherwise in host memory. */
typedef struct bw_flow {
    size_t size;
    size_t pair_count;
    const bw_image *const *current; /* One for each pair, here and below. */
    const bw_image *const *reference;
    /* In pixels: for each pair a plane of x, and then one of y. All NaN for a pair with a float
     * below -0.5, above 1.5 or NaN. */
    float *vectors;
    float *confidence; /* 0 to 1, or NULL if it is not wanted. */
} bw_flow;

/* For pictures in CUDA memory it only queues work, on the `cuda_stream` that they must all name.
 * Otherwise it blocks. Of the options for the search, only `range` and `cut_threshold` count. */
BW_API bw_status bw_me_flow(bw_me *me, const bw_flow *flow);

#ifdef __cplusplus
}
#endif

#endif
