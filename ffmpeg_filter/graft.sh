#!/usr/bin/env bash
# Adds blockwarp's filters and decoder to an FFmpeg source tree (7.1 to 9.0), which then takes
# `./configure --enable-libblockwarp`. Running it again touches only what has changed.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
filters=(gpu_me gpu_oilpaint)

if [[ $# -ne 1 || ! -f $1/libavfilter/allfilters.c ]]; then
    echo "usage: $0 FFMPEG_SOURCE_TREE" >&2
    exit 2
fi
tree=$1
if ! grep -qs ff_filter_link "$tree/libavfilter/filters.h"; then
    echo "$0: $tree is older than FFmpeg 7.1, the oldest that blockwarp supports" >&2
    exit 1
fi

# insert FILE ANCHOR LINE: puts LINE after the first line that matches ANCHOR, unless it is there.
insert() {
    local file=$tree/$1 anchor=$2 line=$3 number
    grep -qxF -- "$line" "$file" && return
    if ! number=$(grep -nE -m1 -- "$anchor" "$file"); then
        echo "$0: $file has no line like '$anchor'; FFmpeg 7.1 to 9.0 are supported" >&2
        exit 1
    fi
    sed -i "${number%%:*}r /dev/stdin" "$file" <<<"$line"
}

# copy LIBRARY SOURCE...
copy() {
    local source target
    for source in "${@:2}"; do
        target=$tree/$1/${source##*/}
        cmp -s "$source" "$target" || cp "$source" "$target"
    done
}

copy libavfilter "$here"/{blockwarp_,vf_}*.[ch]
copy libavcodec "$here"/{blockwarp_av,gpu_jpeg*}.[ch]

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
    insert libavfilter/Makefile 'CONFIG_MESTIMATE_FILTER' \
        "OBJS-\$(CONFIG_${filter^^}_FILTER) += vf_$filter.o blockwarp_av.o blockwarp_bridge.o"
done
insert libavfilter/Makefile '^SKIPHEADERS-' \
    "SKIPHEADERS-\$(CONFIG_LIBBLOCKWARP) += blockwarp_av.h blockwarp_bridge.h"

# Last of all, so that mjpeg stays the default decoder.
insert configure '^libdav1d_decoder_deps=' 'gpu_jpeg_decoder_deps="libblockwarp"'
insert libavcodec/allcodecs.c ' ff_anull_encoder;' 'extern const FFCodec ff_gpu_jpeg_decoder;'
insert libavcodec/Makefile 'CONFIG_MJPEG_DECODER' \
    "OBJS-\$(CONFIG_GPU_JPEG_DECODER) += gpu_jpegdec.o gpu_jpeg_packet.o gpu_jpeg_tables.o blockwarp_av.o"
insert libavcodec/Makefile '^SKIPHEADERS-' \
    "SKIPHEADERS-\$(CONFIG_LIBBLOCKWARP) += blockwarp_av.h gpu_jpeg_packet.h gpu_jpeg_tables.h"
