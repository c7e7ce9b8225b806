#!/usr/bin/env bash
# Adds blockwarp's filters and decoder to an FFmpeg source tree (7.1 to 9.0), which then takes
# `./configure --enable-libblockwarp`. Running it again touches only what has changed.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mapfile -t filters < <(echo gpu_me && sed -nE 's/^ +FILTER\((\w+),.*/\1/p' "$here/blockwarp_tables.h")

if [[ $# -ne 1 || ! -f $1/libavfilter/allfilters.c ]]; then
    echo "usage: $0 FFMPEG_SOURCE_TREE" >&2
    exit 2
fi
tree=$1
if ! grep -qs ff_filter_link "$tree/libavfilter/filters.h"; then
    echo "$0: $tree is older than FFmpeg 7.1, the oldest that blockwarp supports" >&2
    exit 1
fi

staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT

# place OFFSET FILE ANCHOR LINE...: edits a copy of FILE, cleared of an earlier graft's lines.
place() {
    local file=$staged/$2 anchor=$3 number
    if [[ ! -e $file ]]; then
        mkdir -p "${file%/*}"
        grep -viE 'blockwarp|ff_(vf_)?gpu_' "$tree/$2" >"$file"
    fi
    number=$(sed -nE "/${within:-^}/,\$ { /$anchor/ { =; q } }" "$file")
    if [[ -z $number ]]; then
        echo "$0: $tree/$2 has no line like '$anchor'; FFmpeg 7.1 to 9.0 are supported" >&2
        exit 1
    fi
    printf '%s\n' "${@:4}" | sed -i "$((number + $1))r /dev/stdin" "$file"
}

# insert FILE ANCHOR LINE...: puts the lines after the first that matches ANCHOR, counting from the
# one that matches $within if that is set.
insert() { place 0 "$@"; }
insert_before() { place -1 "$@"; }

# copy FOLDER SOURCE...
copy() {
    local source target
    for source in "${@:2}"; do
        target=$tree/$1/${source##*/}
        cmp -s "$source" "$target" || cp "$source" "$target"
    done
}

copy libavfilter "$here"/{blockwarp_,vf_}*.[ch]
copy libavcodec "$here"/{blockwarp_av,gpu_jpeg*}.[ch] "$here/blockwarp_tables.h"
copy fftools "$here"/ffmpeg_*.[ch]

insert configure '^  --enable-libvmaf ' \
    '  --enable-libblockwarp    enable GPU video filters via libblockwarp [no]'
insert configure '^    libvmaf$' '    libblockwarp'
insert configure '^enabled libvmaf ' \
    'enabled libblockwarp      && require_pkg_config libblockwarp blockwarp blockwarp/blockwarp.h bw_version'

# The type of a filter is AVFilter in 7.1 and FFFilter since.
declaration=$(grep -m1 ' ff_vf_mestimate;' "$tree/libavfilter/allfilters.c")
for filter in "${filters[@]}"; do
    insert configure '^libvmaf_filter_deps=' "${filter}_filter_deps=\"libblockwarp\""
    insert libavfilter/allfilters.c ' ff_vf_mestimate;' "${declaration/mestimate/$filter}"
done
insert libavfilter/Makefile 'CONFIG_MESTIMATE_FILTER' \
    "OBJS-\$(CONFIG_LIBBLOCKWARP) += $(cd "$here" && echo {blockwarp_,vf_}*.c | sed 's/\.c/.o/g')"
insert libavfilter/Makefile '^SKIPHEADERS-' \
    "SKIPHEADERS-\$(CONFIG_LIBBLOCKWARP) += $(cd "$here" && echo blockwarp_*.h)"

# FFmpeg converts a palette as if it had no transparency.
insert libavfilter/avfiltergraph.c '^#include "avfilter.h"' '#include "blockwarp_relay.h"'
within='int has_alpha *=' insert_before libavfilter/avfiltergraph.c 'for \(' \
    'BLOCKWARP(has_alpha |= ref->format == AV_PIX_FMT_PAL8 && avfilter_blockwarp_is_reached(link->dst) > 0;)'

# FFmpeg only notes a crop in a CUDA frame. blockwarp_crop.h explains these calls.
file=libavfilter/vf_crop.c
insert $file '^#include "avfilter.h"' '#include "blockwarp_crop.h"'
within='^static int config_input' insert_before $file 'var_values\[VAR_IN_W\]' \
    'BLOCKWARP(pix_desc = ff_blockwarp_format_to_crop(ctx);)'
within='^static int config_output' insert_before $file 'AV_PIX_FMT_FLAG_HWACCEL' \
    'BLOCKWARP(desc = ff_blockwarp_format_to_crop(link->src);)'
insert_before $file 'return ff_filter_frame\(' \
    'BLOCKWARP({ const int ret = ff_blockwarp_cut(ctx, &frame); if (ret < 0) return ret; })'

# Last of all, so that mjpeg stays the default decoder.
insert configure '^libdav1d_decoder_deps=' 'gpu_jpeg_decoder_deps="libblockwarp"'
insert libavcodec/allcodecs.c ' ff_anull_encoder;' 'extern const FFCodec ff_gpu_jpeg_decoder;'
insert libavcodec/Makefile 'CONFIG_MJPEG_DECODER' \
    "OBJS-\$(CONFIG_GPU_JPEG_DECODER) += gpu_jpegdec.o gpu_jpeg_packet.o gpu_jpeg_tables.o blockwarp_av.o"
insert libavcodec/Makefile '^SKIPHEADERS-' \
    "SKIPHEADERS-\$(CONFIG_LIBBLOCKWARP) += blockwarp_av.h blockwarp_tables.h gpu_jpeg_packet.h gpu_jpeg_tables.h"

# The ffmpeg program. ffmpeg_blockwarp.h and blockwarp_relay.h explain these calls.
insert_before fftools/Makefile '^define DOFFTOOL' \
    "OBJS-ffmpeg-\$(CONFIG_LIBBLOCKWARP) += $(echo fftools/ffmpeg_blockwarp_{fields,files,palette,run,upright}.o)"
for type in FilterGraph InputFile; do
    insert_before fftools/ffmpeg.h "^\} $type;" '    struct BlockwarpRelay *blockwarp;'
done
insert_before fftools/ffmpeg.h '^\} InputFilterOptions;' '    enum AVFieldOrder blockwarp_fields;'
for file in fftools/ffmpeg{,_demux,_filter,_opt}.c; do
    insert "$file" '^#include "ffmpeg.h"' '#include "ffmpeg_blockwarp.h"'
done
insert fftools/ffmpeg_opt.c '^static int no_file_overwrite ' \
    'int blockwarp_keeps_files(void) { return no_file_overwrite; }'
insert fftools/ffmpeg.c '^static volatile int received_nb_signals ' \
    'int blockwarp_is_stopped(void) { return received_nb_signals; }'
within='^int main' insert fftools/ffmpeg.c '^finish:' 'BLOCKWARP(ret = blockwarp_end_run(ret);)'
insert fftools/ffmpeg_demux.c '^    f->ctx = ic;' \
    'BLOCKWARP(if ((ret = blockwarp_adopt_input(f)) < 0) return ret;)'
within='^int ist_filter_add' insert_before fftools/ffmpeg_demux.c 'ist->filters\[ist->nb_filters - 1\] =' \
    'BLOCKWARP(opts->blockwarp_fields = blockwarp_stated_fields(ist->par);)'
insert libavdevice/lavfi.c '^\} LavfiContext;' '#include "libavfilter/blockwarp_relay.h"' \
    'AVFilterGraph *avdevice_blockwarp_graph(void *lavfi) { return ((LavfiContext *)lavfi)->graph; }'

file=fftools/ffmpeg_filter.c
within='^static int configure_input_video_filter' insert $file 'AVFilterContext \*last_filter;' \
    'BLOCKWARP(const BlockwarpInput input = { &last_filter, in->filter_ctx, ifp->hw_frames_ctx, ifp->displaymatrix, ifp->opts.flags };)'
insert $file 'desc = av_pix_fmt_desc_get\(ifp->format\);' \
    'BLOCKWARP(if ((ret = blockwarp_before_turning(&input, &desc)) < 0) return ret;)'
insert_before $file '"trim_in_%s"' \
    'BLOCKWARP(if ((ret = blockwarp_after_turning(&input, &ifp->displaymatrix_applied)) < 0) return ret;)'
within='^static int configure_output_video_filter' insert $file 'choose_pix_fmts\(ofp, &bprint\);' \
    'BLOCKWARP(if ((ret = blockwarp_restore_palette(&last_filter, &pad_idx, bprint.str)) < 0) { av_bprint_finalize(&bprint, NULL); return ret; })'
within='^static int configure_filtergraph' insert_before $file 'av_buffersrc_add_frame\(.*, tmp\)' \
    'BLOCKWARP(blockwarp_mark_fields(fg, &ifp->opts, tmp);)'
within='^static int send_frame' insert_before $file 'ret = av_buffersrc_add_frame_flags' \
    'BLOCKWARP(blockwarp_mark_fields(fg, &ifp->opts, frame);)'
insert $file 'const char \*graph_desc = fgp?->graph_desc;' \
    'BLOCKWARP(if ((ret = avfilter_blockwarp_retire(fg->blockwarp, &fgt->graph)) < 0) return ret;)'
insert_before $file 'fgp->is_meta = graph_is_meta' \
    'BLOCKWARP(if ((ret = blockwarp_adopt(&fg->blockwarp, fgt->graph)) < 0) goto fail;)'
insert_before $file 'ret = av_buffersink_get_frame_flags\(filter, frame,' \
    'BLOCKWARP(filter = avfilter_blockwarp_sink(fgp->fg.blockwarp, filter);)'
within='^static int read_frames' insert $file 'ret = avfilter_graph_request_oldest' \
    'BLOCKWARP(if (ret == AVERROR_EOF && avfilter_blockwarp_has_output(fg->blockwarp)) ret = 0;)'

while read -r file; do
    cmp -s "$staged/$file" "$tree/$file" || cat "$staged/$file" >"$tree/$file"
done < <(cd "$staged" && find . -type f)
