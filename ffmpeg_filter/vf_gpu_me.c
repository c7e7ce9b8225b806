/*
 * Motion estimation through libblockwarp.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/motion_vector.h"
#include "blockwarp_bridge.h"
#include "blockwarp_frames.h"
#include "blockwarp_tables.h"

#define MOTION_SCALE 4 /* The library's vectors are in quarter pixels. */

static bw_status describe(BlockwarpStream *stream, const char *options)
{
    stream->has_references = 1;
    return bw_options_check(BW_ENGINE_ME, options);
}

static int create(BlockwarpStream *stream, const char *options, const bw_host *host)
{
    bw_me *me = NULL;
    bw_status status = bw_me_create(options, host, &me);

    stream->engine = me;
    if (status == BW_OK && stream->dump_name)
        status = bw_me_expect_dump(me, stream->dump_name);
    return ff_blockwarp_check(stream, status);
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

static bw_status wait_for_oldest(void *engine)
{
    return bw_me_wait(engine);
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

static int set_camera(AVFrame *frame, const double *terms)
{
    char text[128];

    snprintf(text, sizeof(text), "%.9f %.9f %.9f %.9f %.9f %.9f",
             terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]);
    return av_dict_set(&frame->metadata, "lavfi.gpu_me.camera", text, 0);
}

static int is_set(AVFilterContext *ctx, const char *option, const char *unless)
{
    const char *value = ff_blockwarp_option(ctx->priv, option);

    return *value && strcmp(value, unless) != 0;
}

static int apply_field(bw_me *me, AVFilterContext *ctx, AVFrame **frame, const bw_field *field)
{
    bw_image canvas;
    int ret;

    if ((is_set(ctx, "draw", "none") || is_set(ctx, "show", "source")) &&
        ((ret = ff_blockwarp_make_writable(ctx->inputs[0], frame)) < 0 ||
         (ret = ff_blockwarp_image(ctx, *frame, &canvas)) < 0 ||
         (ret = ff_blockwarp_check(ctx, bw_me_draw(me, field, &canvas))) < 0))
        return ret;

    if ((ret = attach_vectors(*frame, field)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_motion", field->mean_motion)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.mean_distortion", field->mean_distortion)) < 0 ||
        (ret = set_metadata(*frame, "lavfi.gpu_me.cut_score", field->cut_score)) < 0 ||
        (ret = set_camera(*frame, field->camera)) < 0)
        return ret;
    return av_dict_set_int(&(*frame)->metadata, "lavfi.gpu_me.scene_cut", field->scene_cut, 0);
}

static int receive_frame(BlockwarpStream *stream, AVFilterContext *ctx, AVFrame **source,
                         AVFrame **output)
{
    const bw_field *field;
    const bw_status status = bw_me_receive(stream->engine, &field);
    int ret;

    if (status != BW_OK)
        return ff_blockwarp_check(stream, status);
    ret = ff_blockwarp_stream_dump(stream, field);
    if (ret >= 0 && ctx)
        ret = apply_field(stream->engine, ctx, source, field);
    bw_field_release(field);
    FFSWAP(AVFrame *, *source, *output);
    return ret < 0 ? ret : 1;
}

static const BlockwarpEngineType motion = {
    .describe      = describe,
    .create        = create,
    .destroy       = destroy,
    .send_frame    = send_frame,
    .send_end      = send_end,
    .wait          = wait_for_oldest,
    .receive_frame = receive_frame,
};

static av_cold int init(AVFilterContext *ctx)
{
    return ff_blockwarp_init(ctx, &motion);
}

BLOCKWARP_DEFINE_FILTER(gpu_me, "Estimate motion on the GPU or the CPU.", 0, init);
