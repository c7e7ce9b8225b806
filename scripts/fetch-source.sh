#!/usr/bin/env bash
# Prints the path of a verified source tarball, which it downloads into the cache if need be.
# usage: fetch-source.sh ffmpeg|x265|nv-codec-headers SERIES
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

package=$1 series=$2
downloads=$cache/downloads

declare -A releases=(
    [ffmpeg-7.1]="7.1.5 de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f"
    [ffmpeg-8.1]="8.1.2 464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c"
    [ffmpeg-9.0]="9.0.2 8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e"
    [x265-4.1]="4.1 a31699c6a89806b74b0151e5e6a7df65de4b49050482fe5ebf8a4379d7af8f29"
)

cached() { compgen -G "$downloads/${package}_$series.*.tar.*" | sort -V | tail -n 1; }

from_upstream() {
    local version checksum url file
    [[ -v releases[$package-$series] ]] || return
    read -r version checksum <<<"${releases[$package-$series]}"
    case $package in
    ffmpeg) url=https://ffmpeg.org/releases/ffmpeg-$version.tar.xz ;;
    x265) url=https://download.videolan.org/pub/videolan/x265/x265_$version.tar.gz ;;
    esac
    file=$scratch/${package}_$version.orig.tar.${url##*.}
    curl --fail --location --progress-bar --connect-timeout 15 --output "$file" "$url" &&
        sha256sum --check --quiet <<<"$checksum  $file" &&
        mv "$file" "$downloads"
}

# Asks this machine's Debian mirror, with apt state of our own. Debian drops old point releases, so
# any of the series will do: apt checks it against the archive's signature.
from_debian() {
    local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror suite version
    command -v apt-get >/dev/null || return
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror && -f $keyring ]] || return
    step "Asking the Debian mirror for $package $series"
    mkdir -p "$scratch/lists/partial" "$scratch/archives/partial"
    for suite in stable testing sid; do
        echo "deb-src [signed-by=$keyring] $mirror $suite main"
    done >"$scratch/sources.list"
    local apt=(-q -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch"
        -o "APT::Sandbox::User=$(id -un)")
    apt-get "${apt[@]}" update || true
    for version in $(apt-cache "${apt[@]}" showsrc --only-source "$package" |
        sed -nE "s/^Version: (([0-9]+:)?${series/./\\.}[.-].*)/\1/p" | sort -Vr); do
        (cd "$scratch" && apt-get "${apt[@]}" -q source --tar-only --download-only \
            "$package=$version" && mv "$package"_*.orig.tar.?z "$downloads") && return
    done
    return 1
}

lock downloads
if ! cached; then
    step "Downloading $package $series"
    # A file reaches the cache only once it is whole and verified.
    scratch=$downloads/partial
    rm -rf "$scratch"
    mkdir -p "$scratch"
    { from_upstream || from_debian; } >&2 || exit 1
    rm -rf "$scratch"
    cached
fi
