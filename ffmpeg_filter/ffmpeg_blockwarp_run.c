/*
 * Tells blockwarp's filters what ffmpeg knows of the run, and how it ended.
 *
 * SPDX-License-Identifier: MIT
 */

#include "config_components.h"

#include "ffmpeg_blockwarp.h"

int blockwarp_adopt(BlockwarpRelay **relay, AVFilterGraph *graph)
{
    const BlockwarpProgram program = {
        .keeps_files = blockwarp_keeps_files(),
        .list_files  = blockwarp_list_files,
        .is_output   = blockwarp_is_output,
        .is_stopped  = blockwarp_is_stopped,
    };

    return avfilter_blockwarp_adopt(relay, graph, &program);
}

int blockwarp_adopt_input(InputFile *file)
{
#if CONFIG_LAVFI_INDEV
    if (!strcmp(file->ctx->iformat->name, "lavfi"))
        return blockwarp_adopt(&file->blockwarp, avdevice_blockwarp_graph(file->ctx->priv_data));
#endif
    return 0;
}

static int finish(BlockwarpRelay **relay, int status)
{
    const int ret = avfilter_blockwarp_finish(*relay);

    return status ? status : ret;
}

static int publish(BlockwarpRelay **relay, int status)
{
    const int ret = avfilter_blockwarp_free(relay, !status);

    return status ? status : ret;
}

static int for_each_relay(int (*step)(BlockwarpRelay **relay, int status), int status)
{
    for (int i = 0; i < nb_input_files; i++)
        status = step(&input_files[i]->blockwarp, status);
    for (int i = 0; i < nb_filtergraphs; i++)
        status = step(&filtergraphs[i]->blockwarp, status);
    for (OutputStream *ost = ost_iter(NULL); ost; ost = ost_iter(ost))
        if (ost->fg_simple)
            status = step(&ost->fg_simple->blockwarp, status);
    return status;
}

/* No dump is published until all have been written. */
int blockwarp_end_run(int status)
{
    return for_each_relay(publish, for_each_relay(finish, status));
}
