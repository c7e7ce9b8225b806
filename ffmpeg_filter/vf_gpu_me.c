/*
 * Motion estimation through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/motion_vector.h"
#include "blockwarp_bridge.h"
#include "blockwarp_frames.h"
#include "video.h"

#define MOTION_SCALE 4 /* The library's vectors are in quarter pixels. */

typedef struct GPUMEContext {
    BlockwarpContext bw;

    char *search, *range, *block, *subpel, *goal, *metric, *qp, *rate_weight, *dir, *refs;
    char *dump_pus, *draw, *show;
    char *method, *mb_size, *search_param;
    char *cut_threshold;

    int paints;
} GPUMEContext;

static bw_status create(const char *options, const bw_host *host, void **engine)
{
    bw_me *me = NULL;
    const bw_status status = bw_me_create(options, host, &me);

    *engine = me;
    return status;
}

static void destroy(void *engine)
{
    bw_me_destroy(engine);
}

static double frame_time(const AVFilterContext *ctx, const AVFrame *frame)
{
    const AVRational base = ctx->inputs[0]->time_base;

    return frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * base.num / base.den;
}

static int send_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame)
{
    bw_image image;
    int ret;

    /* A read-only CUDA frame may be one of NVDEC's few surfaces: holding it stalls the decoder. */
    if (((*frame)->hw_frames_ctx && (ret = ff_blockwarp_make_writable(ctx->inputs[0], frame)) < 0) ||
        (ret = ff_blockwarp_image(ctx, *frame, &image)) < 0)
        return ret;
    return ff_blockwarp_check(ctx, bw_me_send(stream->engine, &image, frame_time(ctx, *frame)));
}

static bw_status send_end(void *engine)
{
    return bw_me_send(engine, NULL, NAN);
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

static int apply_field(bw_me *me, AVFilterContext *ctx, AVFrame **frame, const bw_field *field)
{
    GPUMEContext *s = ctx->priv;
    bw_image canvas;
    int ret;

    if (s->paints &&
        ((ret = ff_blockwarp_make_writable(ctx->inputs[0], frame)) < 0 ||
         (ret = ff_blockwarp_image(ctx, *frame, &canvas)) < 0 ||
         (ret = ff_blockwarp_check(ctx, bw_me_draw(me, field, &canvas))) < 0))
        return ret;

    if ((ret = attach_vectors(*frame, field)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_motion", field->mean_motion)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_distortion", field->mean_distortion)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.cut_score", field->cut_score)) < 0)
        return ret;
    return av_dict_set_int(&(*frame)->metadata, "lavfi.gpu_me.scene_cut", field->scene_cut, 0);
}

static int receive_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **frame)
{
    const bw_field *field;
    const bw_status status = bw_me_receive(stream->engine, &field);
    int ret;

    if (status != BW_OK)
        return ff_blockwarp_check(stream, status);
    ret = ff_blockwarp_stream_dump(stream, field);
    if (ret >= 0 && ctx)
        ret = apply_field(stream->engine, ctx, frame, field);
    bw_field_release(field);
    return ret < 0 ? ret : 1;
}

static const BlockwarpEngineType motion = {
    .id             = BW_ENGINE_ME,
    .has_references = 1,
    .create         = create,
    .destroy        = destroy,
    .send_frame     = send_frame,
    .send_end       = send_end,
    .receive_frame  = receive_frame,
};

static av_cold int init(AVFilterContext *ctx)
{
    GPUMEContext *s = ctx->priv;

    s->paints = (s->draw && strcmp(s->draw, "none")   != 0) ||
                (s->show && strcmp(s->show, "source") != 0);
    return ff_blockwarp_init(ctx, &motion);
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
    BLOCKWARP_OPTION(BlockwarpContext, dump, "write the vectors to this .csv, .jsonl, .npy or .flo file",
                     BLOCKWARP_FLAGS),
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

    OPTION(cut_threshold, "the cut_score from which scene_cut is set (from 0 to 1) (default 0.5)"),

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
    .uninit    = ff_blockwarp_uninit,
    .activate  = ff_blockwarp_activate,
    FILTER_INPUTS(ff_video_default_filterpad),
    FILTER_OUTPUTS(ff_video_default_filterpad),
    FILTER_QUERY_FUNC2(ff_blockwarp_query_formats),
};
