# shellcheck shell=bash disable=SC2154
# Sourced by the scripts that build other projects with our grafts, each in its own folder, $work.

digest() { sha256sum | cut -d ' ' -f 1; }

# unpack TARBALL FOLDER
unpack() {
    [[ ! -d $2 ]] || return 0
    rm -rf "$2.partial"
    mkdir -p "$2.partial"
    tar -xf "$1" -C "$2.partial" --strip-components=1
    mv "$2.partial" "$2"
}

# provide_stub PREFIX: installs our headers, and a library of empty functions to link against.
provide_stub() {
    local deps=$1 soname
    soname=libblockwarp.so.$(sed -n 's/^#define BW_VERSION_MAJOR //p' "$root"/include/blockwarp/core.h)
    mkdir -p "$deps/lib/pkgconfig"
    install -C -D -m 644 -t "$deps/include/blockwarp" "$root"/include/blockwarp/*
    sed -nE 's/^BW_API [^(]*\b(bw_\w+)\(.*/void \1(void) {}/p' "$root"/include/blockwarp/*.h |
        cc -x c -shared -fPIC -Wl,-soname,"$soname" -o "$deps/lib/$soname" -
    ln -sf "$soname" "$deps/lib/libblockwarp.so"
    printf '%s\n' 'Name: blockwarp' 'Description: A stub to link against' 'Version: 0' \
        "Cflags: -I$deps/include" "Libs: -L$deps/lib -lblockwarp" >"$deps/lib/pkgconfig/blockwarp.pc"
}

# Keeps a command's output in the log, shows how far a compilation has come, and explains a failure.
logged() {
    "$@" 2>&1 | tee "$work/log" | {
        local line count=0
        while read -r line; do
            if [[ $line =~ ^(CC|X86ASM|AS)[[:space:]] ]] && ((++count % 100 == 0)); then
                echo "    $count files compiled (a full build has about 2,500)" >&2
            fi
        done
    } && return
    tail -n 30 "$work/log" >&2
    die "building ${work##*/} failed; the whole log is $work/log"
}
