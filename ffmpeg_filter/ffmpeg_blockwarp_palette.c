/*
 * Gives a palette back to a picture that had to lose its own to pass blockwarp's filters.
 *
 * For an output such as GIF, FFmpeg would convert it to a fixed palette, which has no transparency.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/avstring.h"
#include "libavutil/opt.h"
#include "ffmpeg_blockwarp.h"

/* The options are those of the format filter, such as "pix_fmts=rgb8|pal8:". */
static int palette_is_best(const char *options)
{
    const char *names;
    int offered = 0;

    if (!av_strstart(options, "pix_fmts=", &names))
        return 0;
    for (size_t length; (length = strcspn(names, "|:")); names += length + (names[length] == '|')) {
        const AVPixFmtDescriptor *desc;
        char name[32];

        av_strlcpy(name, names, FFMIN(length + 1, sizeof(name)));
        if (!(desc = av_pix_fmt_desc_get(av_get_pix_fmt(name))) || av_get_bits_per_pixel(desc) > 8)
            return 0;
        offered |= !!(desc->flags & AV_PIX_FMT_FLAG_PAL);
    }
    return offered;
}

/* Follows the main picture back to its source. The links may form a loop. */
static int has_lost_palette(AVFilterContext *ctx)
{
    enum AVPixelFormat format;
    int passed = 0;

    for (unsigned steps = ctx->graph->nb_filters; steps && ctx->nb_inputs && ctx->inputs[0]; steps--) {
        if (!strcmp(ctx->filter->name, "paletteuse"))
            return 0;
        passed |= av_strstart(ctx->filter->name, BLOCKWARP_PREFIX, NULL);
        ctx     = ctx->inputs[0]->src;
    }
    return passed && !strcmp(ctx->filter->name, "buffer") &&
           av_opt_get_pixel_fmt(ctx, "pix_fmt", AV_OPT_SEARCH_CHILDREN, &format) >= 0 &&
           format == AV_PIX_FMT_PAL8;
}

static int create(AVFilterContext **ctx, AVFilterGraph *graph, const char *name, const char *options)
{
    return avfilter_graph_create_filter(ctx, avfilter_get_by_name(name), name, options, NULL, graph);
}

int blockwarp_restore_palette(AVFilterContext **last_filter, int *pad, const char *formats)
{
    AVFilterGraph *graph = (*last_filter)->graph;
    AVFilterContext *split, *generate, *use;
    int ret;

    if (!palette_is_best(formats) || !has_lost_palette(*last_filter))
        return 0;
    if (!avfilter_get_by_name("split") || !avfilter_get_by_name("palettegen") ||
        !avfilter_get_by_name("paletteuse")) {
        av_log(NULL, AV_LOG_WARNING, "A palette loses its transparency without the filters split, "
               "palettegen and paletteuse.\n");
        return 0;
    }
    if ((ret = create(&split, graph, "split", NULL)) < 0 ||
        (ret = create(&generate, graph, "palettegen", "stats_mode=single")) < 0 ||
        (ret = create(&use, graph, "paletteuse", "new=1")) < 0 ||
        (ret = avfilter_link(*last_filter, *pad, split, 0)) < 0 ||
        (ret = avfilter_link(split, 0, use, 0)) < 0 ||
        (ret = avfilter_link(split, 1, generate, 0)) < 0 ||
        (ret = avfilter_link(generate, 0, use, 1)) < 0)
        return ret;
    *last_filter = use;
    *pad         = 0;
    return 0;
}
