/*
 * A filter's engine, the frames that wait for it, and its dump.
 *
 * SPDX-License-Identifier: MIT
 */

#include <time.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "blockwarp_frames.h"
#include "blockwarp_stream.h"

/* How long a stopped program may take to finish its last frames, in microseconds. */
#define GRACE 1000000

/* A source that leaves the graph's thread idle for this many microseconds a frame is live, or slow. */
#define LIVE_IDLE 2000
#define IDLE_FRAMES 8 /* About so many make the mean. */

typedef struct BlockwarpHeld {
    struct BlockwarpHeld *next;
    AVFrame *frame;
    AVFilterContext *filter;
    AVBufferRef *pool; ///< the CUDA frames that a downloaded frame returns to, or NULL
} BlockwarpHeld;

static const char *stream_name(void *stream)
{
    return ((BlockwarpStream *)stream)->name;
}

static const AVClass stream_class = {
    .class_name = "BlockwarpStream",
    .item_name  = stream_name,
    .version    = LIBAVUTIL_VERSION_INT,
    .category   = AV_CLASS_CATEGORY_FILTER,
};

static int remember_error(BlockwarpStream *s, int ret)
{
    if (ret < 0)
        s->error = ret;
    return ret;
}

static void free_stream(void *stream, av_unused uint8_t *data)
{
    av_free(((BlockwarpStream *)stream)->name);
    av_free(stream);
}

int ff_blockwarp_stream_alloc(BlockwarpStream **stream, const BlockwarpEngineType *type,
                              AVFilterContext *ctx, const char *options)
{
    BlockwarpStream *s = *stream = av_mallocz(sizeof(*s));
    const AVDictionaryEntry *entry;
    int ret;

    if (!s || !(s->self = av_buffer_create(NULL, 0, free_stream, s, 0))) {
        av_freep(stream);
        return AVERROR(ENOMEM);
    }
    s->class       = &stream_class;
    s->type        = type;
    s->mean_idle   = 2 * LIVE_IDLE;
    s->filter_name = ctx->filter->name;
    if (!(s->name = av_strdup(ctx->name ? ctx->name : s->filter_name)))
        return AVERROR(ENOMEM);
    if ((ret = ff_blockwarp_check(ctx, type->describe(s, options))) < 0 ||
        (ret = av_dict_parse_string(&s->options, options, "=", ":", 0)) < 0)
        return ret;

    entry = av_dict_get(s->options, "async_depth", NULL, 0);
    s->flushes_each_frame = entry && strtol(entry->value, NULL, 10) == 1;
    /* The dump is not left to the engine, which would publish it whenever a stream ends. */
    if ((entry = av_dict_get(s->options, "dump", NULL, 0)) && !(s->dump_name = av_strdup(entry->value)))
        return AVERROR(ENOMEM);
    return av_dict_set(&s->options, "dump", NULL, 0);
}

int ff_blockwarp_stream_adjust(BlockwarpStream *s, const char *name, const char *value)
{
    char *escaped = NULL, *change = NULL;
    int ret;

    if (av_escape(&escaped, value, ":", AV_ESCAPE_MODE_BACKSLASH, 0) >= 0)
        change = av_asprintf("%s=%s", name, escaped);
    av_free(escaped);
    if (!change)
        return AVERROR(ENOMEM);

    ret = ff_blockwarp_check(s, s->type->adjust(s, change));
    av_free(change);
    return ret < 0 ? ret : av_dict_set(&s->options, name, value, 0);
}

/* Frames that are quickly done still come out after Ctrl-C. A slow search is not waited for. */
static int is_interrupted(void *stream)
{
    BlockwarpStream *s = stream;
    int_least64_t unset = 0, now;

    if (!s->program.is_stopped())
        return 0;
    now = av_gettime_relative();
    atomic_compare_exchange_strong(&s->deadline, &unset, now + GRACE);
    return now > atomic_load(&s->deadline);
}

static AVBufferRef *device_of(const AVFrame *frame)
{
    return frame->hw_frames_ctx ? ((AVHWFramesContext *)frame->hw_frames_ctx->data)->device_ref
                                : NULL;
}

static void stop_engine(BlockwarpStream *s)
{
    if (s->engine)
        s->type->destroy(s->engine);
    s->engine = NULL;
}

static int start_engine(BlockwarpStream *s, const AVFrame *frame)
{
    char *options = NULL;
    bw_host host;
    int ret;

    stop_engine(s);
    if ((ret = av_buffer_replace(&s->hw_device, device_of(frame))) < 0 ||
        (ret = av_dict_get_string(s->options, &options, '=', ':')) < 0)
        return ret;

    host = ff_blockwarp_host(s, s->hw_device);
    host.interrupted      = s->program.is_stopped ? is_interrupted : NULL;
    host.interrupt_opaque = s;
    ret = s->type->create(s, options, &host);
    av_free(options);
    return ret;
}

static int open_dump(BlockwarpStream *s)
{
    const bw_host host = ff_blockwarp_host(s, NULL);
    bw_guard_rules rules = {
        .size          = sizeof(rules),
        .keep_existing = s->program.keeps_files,
        .grow_in_place = 1,
        .advice        = "leave out -n to replace it",
        .log           = host.log,
        .log_opaque    = host.log_opaque,
    };
    BlockwarpFiles files = { 0 };
    bw_guard *guard = NULL;
    int ret = 0;

    if (s->dump || !s->dump_name)
        return 0;
    if (s->program.is_output && s->program.is_output(s->dump_name)) {
        char name[1024];

        bw_printable(s->dump_name, name, sizeof(name));
        av_log(s, AV_LOG_ERROR, "%s is an output of ffmpeg, so it cannot be the dump too.\n", name);
        return AVERROR(EINVAL);
    }
    if (s->program.list_files)
        ret = s->program.list_files(&files);
    rules.inputs      = (const char *const *)files.names;
    rules.input_count = files.count;
    if (ret >= 0 && (ret = ff_blockwarp_check(s, bw_guard_create(&rules, &guard))) >= 0)
        ret = ff_blockwarp_check(s, bw_dump_open_guarded(guard, s->dump_name, &s->dump));

    bw_guard_destroy(guard);
    while (files.count)
        av_free(files.names[--files.count]);
    av_free(files.names);
    return ret;
}

/* A rebuilt graph may bring CUDA frames for the first time, or from a new hwupload_cuda. */
static int is_on_other_device(const BlockwarpStream *s, const AVFrame *frame)
{
    const AVBufferRef *device = device_of(frame);

    return s->engine && device && (!s->hw_device || s->hw_device->data != device->data);
}

/* A frame on another device gets an engine of its own, unless that would cost it its references. */
int ff_blockwarp_stream_needs_end(const BlockwarpStream *s, const AVFrame *frame)
{
    return is_on_other_device(s, frame) &&
           !(s->has_references && frame->width == s->width && frame->height == s->height);
}

int ff_blockwarp_stream_is_in_order(const BlockwarpStream *s, const AVFrame *frame, AVRational time_base)
{
    return !s->rate.num || (frame->pts != AV_NOPTS_VALUE &&
                            (!s->held || av_compare_ts(frame->pts, time_base, s->pts, s->time_base) > 0));
}

static int send_held(BlockwarpStream *s, BlockwarpHeld *held)
{
    int ret;

    if ((!s->engine || ff_blockwarp_stream_needs_end(s, held->frame)) &&
        (ret = start_engine(s, held->frame)) < 0)
        return ret;
    if ((ret = open_dump(s)) < 0)
        return ret;

    if (is_on_other_device(s, held->frame)) {
        av_log_once(s, AV_LOG_INFO, AV_LOG_DEBUG, &s->told_of_download, "The frames are in a new CUDA "
                    "context. They pass through system memory, to keep their references.\n");
        if ((ret = ff_blockwarp_download(held->frame, &held->pool)) < 0)
            return ret;
    }
    s->width     = held->frame->width;
    s->height    = held->frame->height;
    s->pts       = held->frame->pts;
    s->time_base = held->filter->inputs[0]->time_base;
    return s->type->send_frame(s, held->filter, &held->frame);
}

/* A frame that is left in flight comes out only when the next one comes in. That is worth it only
 * where frames come about as fast as they are done. */
static int is_live(const BlockwarpStream *s)
{
    return s->mean_idle >= LIVE_IDLE;
}

/* In microseconds. It stands still while this thread works, as it does in the other filters. */
static int64_t idle_clock(void)
{
    struct timespec busy = { 0 };

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &busy);
    return av_gettime_relative() - (busy.tv_sec * INT64_C(1000000) + busy.tv_nsec / 1000);
}

static void note_arrival(BlockwarpStream *s)
{
    if (s->idle_since) {
        const int64_t idle = av_clip64(idle_clock() - s->idle_since, 0, IDLE_FRAMES * LIVE_IDLE);

        s->mean_idle += (idle - s->mean_idle) / IDLE_FRAMES;
    }
}

int ff_blockwarp_stream_send(BlockwarpStream *s, AVFilterContext *ctx, AVFrame *frame)
{
    BlockwarpHeld **last = &s->held;

    note_arrival(s);
    while (*last)
        last = &(*last)->next;
    if (s->error || !(*last = av_mallocz(sizeof(**last)))) {
        av_frame_free(&frame);
        return remember_error(s, s->error ? s->error : AVERROR(ENOMEM));
    }
    (*last)->frame  = frame;
    (*last)->filter = ctx;
    return remember_error(s, send_held(s, *last));
}

int ff_blockwarp_stream_end(BlockwarpStream *s)
{
    if (s->error)
        return s->error;
    /* A stream of no frames has a dump too. */
    return remember_error(s, s->engine ? ff_blockwarp_check(s, s->type->send_end(s->engine))
                                       : open_dump(s));
}

static void drop_oldest(BlockwarpStream *s)
{
    BlockwarpHeld *held = s->held;

    s->held = held->next;
    av_frame_free(&held->frame);
    av_buffer_unref(&held->pool);
    av_free(held);
}

int ff_blockwarp_stream_receive(BlockwarpStream *s, AVFilterContext **ctx, AVFrame **frame)
{
    BlockwarpHeld *held = s->held;
    int ret, error;

    *frame = NULL;
    if (s->error || !held)
        return s->error;
    *ctx = held->filter;
    ret  = is_live(s) ? ff_blockwarp_check(s, s->type->wait(s->engine)) : 0;
    if (ret >= 0)
        ret = s->type->receive_frame(s, held->filter, &held->frame, frame);
    if (ret > 0 && *frame && held->pool && (error = ff_blockwarp_upload(*frame, held->pool)) < 0)
        ret = error;
    if (ret < 0)
        av_frame_free(frame);
    if (!held->frame)
        drop_oldest(s);
    s->idle_since = idle_clock();
    return remember_error(s, ret);
}

int ff_blockwarp_stream_holds(const BlockwarpStream *s, const AVFilterContext *ctx)
{
    for (const BlockwarpHeld *held = s->held; held; held = held->next)
        if (held->filter == ctx)
            return 1;
    return 0;
}

int ff_blockwarp_stream_dump(BlockwarpStream *s, const bw_field *field)
{
    int ret;

    if (!s->dump)
        return 0;
    ret = ff_blockwarp_check(s, bw_dump_write(s->dump, field, s->frames_dumped++, field->time));
    return ret >= 0 && (s->flushes_each_frame || is_live(s)) ? ff_blockwarp_stream_flush(s)
                                                             : remember_error(s, ret);
}

int ff_blockwarp_stream_flush(BlockwarpStream *s)
{
    if (s->error || !s->dump)
        return s->error;
    return remember_error(s, ff_blockwarp_check(s, bw_dump_flush(s->dump)));
}

int ff_blockwarp_stream_finish(BlockwarpStream *s)
{
    AVFilterContext *gone;
    AVFrame *frame;

    for (BlockwarpHeld *held = s->held; held; held = held->next)
        held->filter = NULL;
    if (s->dump && s->held && ff_blockwarp_stream_end(s) >= 0)
        while (ff_blockwarp_stream_receive(s, &gone, &frame) > 0)
            av_frame_free(&frame);
    return ff_blockwarp_stream_flush(s);
}

int ff_blockwarp_stream_close(BlockwarpStream **stream, int succeeded)
{
    BlockwarpStream *s = *stream;
    AVBufferRef *self = s->self;
    int ret = 0;

    if (succeeded)
        ret = ff_blockwarp_check(s, bw_dump_close(s->dump));
    else
        bw_dump_abandon(s->dump);

    stop_engine(s); /* First, since it may still read the held frames. */
    while (s->held)
        drop_oldest(s);
    av_buffer_unref(&s->hw_device);
    av_dict_free(&s->options);
    av_free(s->dump_name);
    av_free(s->enable);
    av_buffer_unref(&self);
    *stream = NULL;
    return ret;
}
