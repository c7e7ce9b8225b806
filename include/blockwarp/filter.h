/* Filters: frames with timestamps go in, and any number of frames come out. One set of functions
 * runs every filter, so a program that drives one of them drives them all. */
#ifndef BLOCKWARP_FILTER_H
#define BLOCKWARP_FILTER_H

#include <blockwarp/core.h>
#include <blockwarp/image.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The filters that there are ------------------------------------------------------------------ */

typedef struct bw_filter_info {
    size_t size;
    const char *name; /* Such as "oilpaint". FFmpeg's name for it begins with "gpu_". */
    const char *help; /* One sentence. */
    /* In their documented order. The last four are backend, device, threads and async_depth. */
    const bw_option *const *options;
    size_t option_count;
    /* 1 if a result is its source with small corrections, and no pixel has moved. A host whose
     * samples are finer than 16 bits can then add the corrections to those. */
    int32_t only_corrects;
    int32_t reserved;
} bw_filter_info;

/* NULL past the last. They are never freed. */
BW_API const bw_filter_info *bw_filter_at(size_t index);

/* Checks a name and an option string as bw_filter_create() would, but touches no device. */
BW_API bw_status bw_filter_check(const char *name, const char *options);

/* Frames -------------------------------------------------------------------------------------- */

typedef struct bw_rational {
    int32_t num, den;
} bw_rational;

typedef struct bw_frame {
    size_t size;
    const bw_image *image;
    /* The frame is shown from pts * time_base seconds, for duration * time_base seconds. A filter
     * that keeps the frame rate only passes these on, so they may all be 0. A filter that sets the
     * rate needs a time base, and times that rise. It counts its output in frames from time 0. A
     * duration of 0 is unknown, and is then taken to be that of the frame before. */
    int64_t pts, duration;
    bw_rational time_base;
    /* Which input frame this is or, in a result, stands for: the last that is not later than the
     * result. Take the result's other properties from that frame. bw_filter_send() ignores this
     * field, and counts the frames from 0 for as long as the filter lives. */
    int64_t source;
    const void *self; /* How the library tells its own frames from yours. */
    /* What the filter has measured in a result, under names such as "denoise.sigma". A frame that
     * you send needs none. */
    size_t measure_count;
    const char *const *measure_names;
    const double *measures;
} bw_frame;

/* A result belongs to the library until you release it, and may outlive its filter. Its picture is
 * complete, and you may write to it. It has the size and the format of its source. It is in CUDA
 * memory if the source was, and otherwise in host memory. Its rows are aligned to 64 bytes, and 64
 * bytes past the end of each plane may be read.
 *
 * The memory is reused at once, so your own work on it must be done. Blocks until the copies of
 * bw_frame_copy() are. */
BW_API void bw_frame_release(const bw_frame *result);

/* Copies a result to a picture of its size and format. A target in CUDA memory is written in order
 * on its `cuda_stream`, and the call does not wait for that. Otherwise it blocks. One thread at a
 * time may copy a result. */
BW_API bw_status bw_frame_copy(const bw_frame *result, const bw_image *target);

/* A filter ------------------------------------------------------------------------------------ */

/* Any thread may use a filter; calls on one filter take turns. */
typedef struct bw_filter bw_filter;

/* `options` and `host` may be NULL. Blocks while the device starts. */
BW_API bw_status bw_filter_create(const char *name, const char *options, const bw_host *host,
                                  bw_filter **filter);

/* Blocks until work in flight has ended. Results not yet received are dropped. */
BW_API void bw_filter_destroy(bw_filter *filter);

BW_API const bw_device *bw_filter_device(const bw_filter *filter);

/* Changes options that are `adjustable`, for the results of frames that are sent from now on.
 * After an error nothing has changed. */
BW_API bw_status bw_filter_adjust(bw_filter *filter, const char *options);

/* What a filter's options make of time. */
typedef struct bw_filter_timing {
    size_t size;
    /* A result depends on its source, and on at most so many frames on each side of that. */
    int32_t earlier, later;
    bw_rational rate; /* Results a second; 0/1 if each frame gives one result. */
} bw_filter_timing;

/* Touches no device, so a host can ask before it has any frame. `options` may be NULL. */
BW_API bw_status bw_filter_describe(const char *name, const char *options,
                                    bw_filter_timing *timing);

/* In order ---------------------------------------------------------------------------------------
 * A stream, as core.h describes, except that a frame may give no result or several. Size and format
 * may change between frames, and no result then depends on frames from both sides of the change.
 *
 * A frame that is refused leaves the stream as it was. Any later failure ends the stream, and both
 * calls then return that same error. */

/* Takes the next frame; NULL ends the stream. On a GPU it only queues work. */
BW_API bw_status bw_filter_send(bw_filter *filter, const bw_frame *frame);

BW_API bw_status bw_filter_receive(bw_filter *filter, const bw_frame **result);

/* As bw_me_wait(). */
BW_API bw_status bw_filter_wait(bw_filter *filter);

/* In any order -----------------------------------------------------------------------------------
 * For a host that asks for results by number. They are those of a stream whose first frame is at
 * time 0. The filter keeps what it has worked out near the last request, and knows those frames by
 * their `source`. So one filter serves one clip. Its stream is not disturbed. */

/* Gives the first and the last input frame that result `number` depends on, in a clip of
 * `source_rate` frames a second. They may lie beyond the clip's ends. The rate matters only to a
 * filter that sets its own. */
BW_API bw_status bw_filter_needs(bw_filter *filter, int64_t number, bw_rational source_rate,
                                 int64_t *first, int64_t *last);

/* Makes result `number` from all of those frames that the clip has, in order, each with its number
 * in `source`. Blocks until done, and meanwhile lets other threads' calls queue their work. At
 * most `async_depth` results are in flight, and calls that wait are served in rising order. */
BW_API bw_status bw_filter_render(bw_filter *filter, int64_t number, const bw_frame *const *frames,
                                  size_t frame_count, const bw_frame **result);

#ifdef __cplusplus
}
#endif

#endif
