/*
 * Motion estimation through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include <sys/stat.h>

#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "libavutil/motion_vector.h"
#include "libavutil/thread.h"
#include "blockwarp_bridge.h"
#include "video.h"

#define MOTION_SCALE 4 /* The library's vectors are in quarter pixels. */

/**
 * How far a stream has come. When the picture changes, ffmpeg frees its graph without draining
 * it and builds another, so this must outlive the filter for the next one to carry on.
 */
typedef struct Progress {
    struct Progress *next;
    char *key;              ///< the dump's path, or else the filter's name and options
    int64_t frames;         ///< taken in so far
    int lost;               ///< frames that were still held when the filter was freed
    struct stat file;       ///< the dump as the filter left it
} Progress;

static Progress *interrupted;
static AVMutex interrupted_lock = AV_MUTEX_INITIALIZER;

typedef struct GPUMEContext {
    BlockwarpContext bw;

    char *search, *range, *block, *subpel, *goal, *metric, *qp, *rate_weight, *dir, *refs;
    char *dump, *dump_pus, *draw, *show;
    char *method, *mb_size, *search_param;

    int paints;
    bw_me *me;
    Progress *progress;
} GPUMEContext;

static void free_progress(Progress **progress)
{
    if (*progress)
        av_free((*progress)->key);
    av_freep(progress);
}

static Progress *take_interrupted(const char *key)
{
    Progress **link, *found;

    ff_mutex_lock(&interrupted_lock);
    for (link = &interrupted; *link && strcmp((*link)->key, key) != 0;)
        link = &(*link)->next;
    if ((found = *link))
        *link = found->next;
    ff_mutex_unlock(&interrupted_lock);
    return found;
}

static void keep_interrupted(Progress *progress)
{
    ff_mutex_lock(&interrupted_lock);
    progress->next = interrupted;
    interrupted    = progress;
    ff_mutex_unlock(&interrupted_lock);
}

static double frame_time(const AVFilterContext *ctx, const AVFrame *frame)
{
    const AVRational base = ctx->inputs[0]->time_base;

    return frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * base.num / base.den;
}

/* All zeros where there is no one file to look at, as with numbered .flo files. */
static struct stat dump_status(const GPUMEContext *s)
{
    struct stat file;

    if (!s->dump || stat(s->dump, &file) != 0)
        memset(&file, 0, sizeof(file));
    return file;
}

static int is_unchanged(const struct stat *then, const struct stat *now)
{
    if (then->st_dev != now->st_dev || then->st_ino != now->st_ino)
        return 0;
    return !S_ISREG(now->st_mode) ||
           (then->st_size == now->st_size && then->st_mtime == now->st_mtime);
}

/**
 * Carry on where an earlier filter was interrupted, if its dump is as it left it. The frames
 * cannot tell a rebuilt graph from a new run: setpts, for one, starts over with the graph.
 */
static int resume(AVFilterContext *ctx)
{
    GPUMEContext *s = ctx->priv;
    const struct stat file = dump_status(s);
    Progress *now, *earlier;
    int ret = 0;

    if (!(now = s->progress = av_mallocz(sizeof(*now))))
        return AVERROR(ENOMEM);
    now->key = s->dump ? av_strdup(s->dump) : av_asprintf("%s %s", ctx->name, s->bw.options);
    if (!now->key)
        return AVERROR(ENOMEM);

    earlier = take_interrupted(now->key);
    if (earlier && is_unchanged(&earlier->file, &file)) {
        if (s->dump)
            av_log(ctx, AV_LOG_INFO, "Continuing %s from frame %"PRId64", where an earlier "
                   "filter was freed before its stream ended.\n", s->dump, earlier->frames);
        if (earlier->lost)
            av_log(ctx, AV_LOG_WARNING, "Lost %d held frame(s) when the graph was rebuilt. To "
                   "keep them, put -reinit_filter 0 before -i, or use dir=prev:async_depth=1.\n",
                   earlier->lost);
        now->frames = earlier->frames;
        ret = ff_blockwarp_check(ctx, bw_me_resume(s->me, now->frames));
    }
    free_progress(&earlier);
    return ret;
}

static int start(AVFilterContext *ctx)
{
    GPUMEContext *s = ctx->priv;
    bw_host host;
    int ret;

    if (s->me)
        return 0;
    if ((ret = ff_blockwarp_filter_host(ctx, &host)) < 0 ||
        (ret = ff_blockwarp_check(ctx, bw_me_create(s->bw.options, &host, &s->me))) < 0)
        return ret;
    return resume(ctx);
}

static int attach_vectors(AVFrame *frame, const bw_field *field)
{
    AVFrameSideData *sd;
    AVMotionVector *mv;
    size_t count = 0;

    av_frame_remove_side_data(frame, AV_FRAME_DATA_MOTION_VECTORS);

    for (size_t i = 0; i < field->block_count; i++)
        count += field->blocks[i].chosen;
    if (!count)
        return 0;

    sd = av_frame_new_side_data(frame, AV_FRAME_DATA_MOTION_VECTORS, count * sizeof(*mv));
    if (!sd)
        return AVERROR(ENOMEM);
    memset(sd->data, 0, sd->size);

    mv = (AVMotionVector *)sd->data;
    for (size_t i = 0; i < field->block_count; i++) {
        const bw_block *block = &field->blocks[i];

        if (!block->chosen)
            continue;
        mv->source       = block->reference;
        mv->w            = block->width;
        mv->h            = block->height;
        mv->dst_x        = block->x + block->width  / 2;
        mv->dst_y        = block->y + block->height / 2;
        mv->src_x        = mv->dst_x + block->mv.x / MOTION_SCALE;
        mv->src_y        = mv->dst_y + block->mv.y / MOTION_SCALE;
        mv->motion_x     = block->mv.x;
        mv->motion_y     = block->mv.y;
        mv->motion_scale = MOTION_SCALE;
        mv++;
    }
    return 0;
}

static int set_metadata(AVFrame *frame, const char *key, double value)
{
    char text[32];

    snprintf(text, sizeof(text), "%f", value);
    return av_dict_set(&frame->metadata, key, text, 0);
}

static int apply_field(AVFilterContext *ctx, AVFrame **frame, const bw_field *field)
{
    GPUMEContext *s = ctx->priv;
    bw_image canvas;
    int ret;

    if (s->paints &&
        ((ret = ff_blockwarp_make_writable(ctx->inputs[0], frame)) < 0 ||
         (ret = ff_blockwarp_image(ctx, *frame, &canvas)) < 0 ||
         (ret = ff_blockwarp_check(ctx, bw_me_draw(s->me, field, &canvas))) < 0))
        return ret;

    if ((ret = attach_vectors(*frame, field)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_motion", field->mean_motion)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_distortion", field->mean_distortion)) < 0)
        return ret;
    return av_dict_set_int(&(*frame)->metadata, "lavfi.gpu_me.scene_cut", field->scene_cut, 0);
}

/**
 * Take the fields that are ready, which also dumps them. vf_gpu_oilpaint.c has the same loop.
 *
 * @param outlink where their frames go; NULL drops them
 */
static int deliver(AVFilterContext *ctx, AVFilterLink *outlink)
{
    GPUMEContext *s = ctx->priv;
    const bw_field *field;
    bw_status status;

    while ((status = bw_me_receive(s->me, &field)) == BW_OK) {
        AVFrame *frame = NULL;
        int ret = av_fifo_read(s->bw.held, &frame, 1);

        if (ret >= 0 && outlink)
            ret = apply_field(ctx, &frame, field);
        bw_field_release(field);

        if (ret >= 0 && outlink)
            ret = ff_filter_frame(outlink, frame);
        else
            av_frame_free(&frame);
        if (ret < 0)
            return ret;
    }
    return ff_blockwarp_check(ctx, status);
}

static int filter_frame(AVFilterContext *ctx, AVFrame *frame)
{
    GPUMEContext *s = ctx->priv;
    bw_image image;
    int ret;

    /* A read-only CUDA frame may be one of NVDEC's few surfaces: holding it stalls the decoder. */
    if ((ret = start(ctx)) < 0 ||
        (frame->hw_frames_ctx && (ret = ff_blockwarp_make_writable(ctx->inputs[0], &frame)) < 0) ||
        (ret = ff_blockwarp_image(ctx, frame, &image)) < 0 ||
        (ret = ff_blockwarp_check(ctx, bw_me_send(s->me, &image, frame_time(ctx, frame)))) < 0 ||
        (ret = av_fifo_write(s->bw.held, &frame, 1)) < 0) {
        av_frame_free(&frame);
        return ret;
    }
    s->progress->frames++;
    return deliver(ctx, ctx->outputs[0]);
}

static int drain(AVFilterContext *ctx, AVFilterLink *outlink)
{
    GPUMEContext *s = ctx->priv;
    int ret;

    if ((ret = start(ctx)) < 0 ||
        (ret = ff_blockwarp_check(ctx, bw_me_send(s->me, NULL, NAN))) < 0)
        return ret;
    return deliver(ctx, outlink);
}

static int activate(AVFilterContext *ctx)
{
    return ff_blockwarp_activate(ctx, filter_frame, drain);
}

static av_cold int init(AVFilterContext *ctx)
{
    GPUMEContext *s = ctx->priv;

    s->paints = (s->draw && strcmp(s->draw, "none")   != 0) ||
                (s->show && strcmp(s->show, "source") != 0);
    return ff_blockwarp_init(ctx, BW_ENGINE_ME);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    GPUMEContext *s = ctx->priv;

    if (s->me && !s->bw.ended) {
        /* The held frames have nowhere to go, but the dump can still have their fields. */
        s->progress->lost = av_fifo_can_read(s->bw.held);
        drain(ctx, NULL);
        if (s->dump || s->progress->lost) {
            s->progress->file = dump_status(s);
            keep_interrupted(s->progress);
            s->progress = NULL;
        }
    }

    bw_me_destroy(s->me);
    free_progress(&s->progress);
    ff_blockwarp_uninit(ctx);
}

#define OPTION(name, help)        BLOCKWARP_OPTION(GPUMEContext, name, help, BLOCKWARP_FLAGS)
#define VALUE(option, name, help) BLOCKWARP_VALUE(option, name, help, BLOCKWARP_FLAGS)
#define BLOCK_VALUES(option)                                                  \
    VALUE(option, "tree", "the best HEVC partition of each 64x64 CTU"),       \
    VALUE(option, "4",    "a fixed grid of 4x4 blocks"),                      \
    VALUE(option, "8",    "a fixed grid of 8x8 blocks"),                      \
    VALUE(option, "16",   "a fixed grid of 16x16 blocks"),                    \
    VALUE(option, "32",   "a fixed grid of 32x32 blocks"),                    \
    VALUE(option, "64",   "a fixed grid of 64x64 blocks")

static const AVOption gpu_me_options[] = {
    OPTION(search, "how vectors are searched for (default pyramid)"),
        VALUE(search, "pyramid", "coarse to fine"),
        VALUE(search, "full",    "every whole-pixel vector within range"),
    OPTION(range, "reach in pixels, each way (from 1 to 512) (default 256 for pyramid, 32 for full)"),
    OPTION(block, "the blocks that get a vector (default tree)"),
        BLOCK_VALUES(block),
    OPTION(subpel, "steps per pixel (default 4)"),
        VALUE(subpel, "4", "quarter pixels"),
        VALUE(subpel, "2", "half pixels"),
        VALUE(subpel, "1", "whole pixels"),
    OPTION(goal, "what makes a vector good (default motion)"),
        VALUE(goal, "motion", "it follows what really moved"),
        VALUE(goal, "coding", "it minimises distortion + lambda * bits"),
    OPTION(metric, "the measure of distortion (default sad)"),
        VALUE(metric, "sad",  "sum of absolute differences"),
        VALUE(metric, "ssd",  "sum of squared differences"),
        VALUE(metric, "satd", "halved sum of 4x4 Hadamard transforms"),
    OPTION(qp, "sets lambda as an HEVC encoder would (from 0 to 51) (default 27)"),
    OPTION(rate_weight, "lambda itself (from 0 to 10000) (default follows qp)"),
    OPTION(dir, "which neighbours are references (default prev)"),
        VALUE(dir, "prev", "earlier frames"),
        VALUE(dir, "next", "later frames"),
        VALUE(dir, "both", "earlier and later frames"),
    OPTION(refs, "references in each direction (from 1 to 4) (default 1)"),
    OPTION(dump, "write the vectors to this .csv, .jsonl, .npy or .flo file"),
    OPTION(dump_pus, "the blocks that .csv and .jsonl dumps list (default chosen)"),
        VALUE(dump_pus, "chosen", "the chosen partition"),
        VALUE(dump_pus, "all",    "every PU of the tree"),
    OPTION(draw, "overlays, joined by + (default none)"),
        VALUE(draw, "none",   "leave the picture alone"),
        VALUE(draw, "arrows", "the vectors"),
        VALUE(draw, "blocks", "the partition"),
        VALUE(draw, "flow",   "direction as hue, speed as strength"),
        VALUE(draw, "cost",   "a heat map of the cost"),
    OPTION(show, "the picture under the overlays (default source)"),
        VALUE(show, "source",     "the frame itself"),
        VALUE(show, "prediction", "the frame as the vectors predict it"),
        VALUE(show, "residual",   "the frame less its prediction"),

    OPTION(method, "as in mestimate, with its defaults: 16x16, range 7, dir=both, whole pixels, pure SAD"),
        VALUE(method, "esa",   "search=full"),
        VALUE(method, "tss",   "search=pyramid"),
        VALUE(method, "tdls",  "search=pyramid"),
        VALUE(method, "ntss",  "search=pyramid"),
        VALUE(method, "fss",   "search=pyramid"),
        VALUE(method, "ds",    "search=pyramid"),
        VALUE(method, "hexbs", "search=pyramid"),
        VALUE(method, "epzs",  "search=pyramid"),
        VALUE(method, "umh",   "search=pyramid"),
    OPTION(mb_size,      "mestimate's name for block"),
    OPTION(search_param, "mestimate's name for range"),

    BLOCKWARP_DEVICE_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(gpu_me);

const BlockwarpFilter ff_vf_gpu_me = {
    BLOCKWARP_PUBLIC(name)        = "gpu_me",
    BLOCKWARP_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Estimate motion on the GPU or the CPU."),
    BLOCKWARP_PUBLIC(priv_class)  = &gpu_me_class,
    .priv_size = sizeof(GPUMEContext),
    .init      = init,
    .uninit    = uninit,
    .activate  = activate,
    FILTER_INPUTS(ff_video_default_filterpad),
    FILTER_OUTPUTS(ff_video_default_filterpad),
    FILTER_QUERY_FUNC2(ff_blockwarp_query_formats),
};
