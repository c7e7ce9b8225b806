#!/usr/bin/env bash
# Packs a finished build, with the libraries that it needs, into a relocatable archive. The benchmarks'
# peers from OpenCV, which are a quarter of the whole, go into a second one.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

limit_mb=40
stage=$build/bundle/blockwarp
archive=$build/blockwarp-bundle.tar.xz
peers_archive=$build/blockwarp-peers.tar.xz
# The C and C++ runtimes and the driver's libraries must be the host's own.
host_libraries='^(ld-linux.*|lib(c|m|dl|rt|mvec|pthread|resolv|gcc_s|stdc\+\+|cuda|nv.*))\.so'

step "Gathering the bundle"
rm -rf "$stage"
mkdir -p "$stage/lib"
cp -r "$build/bin" "$stage"
# The JPEG tests judge by these.
cp "$(command -v cjpeg)" "$(command -v djpeg)" "$stage/bin"
# Modules are loaded at run time, so ldd does not lead to them.
mapfile -t modules < <(find "$build/lib" -maxdepth 1 -name 'blockwarp-*.so')
[[ ${#modules[@]} -eq 0 ]] || cp "${modules[@]}" "$stage/lib"
needed=$(ldd "$stage"/bin/{c,d}jpeg "$build"/bin/* "${modules[@]}" | awk '$2 == "=>" { print $1, $3 }' | sort -u)
while read -r name path; do
    [[ -f $path ]] || die "the library $name was not found"
    [[ $name =~ $host_libraries ]] || cp -L "$path" "$stage/lib/$name"
done <<<"$needed"
strip --strip-unneeded "$stage"/{bin,lib}/*
for file in "$stage"/{bin,lib}/*; do
    # shellcheck disable=SC2016
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$file"
done
ln -s "$(cd "$stage/lib" && echo libblockwarp.so.*)" "$stage/lib/libblockwarp.so"
install -D -t "$stage/python/blockwarp" "$build"/python/blockwarp/*.{py,so}
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../../lib' "$stage"/python/blockwarp/*.so

(cd "$root" && git ls-files -z -co --exclude-standard {tests,bench}/'*.py' 'docs/*.md' |
    xargs -0 cp --parents -t "$stage")
cp "$root"/{CHANGELOG.md,LICENSE,README.md,pyproject.toml} "$stage"
cp "$scripts/run-bundled-tests.sh" "$stage/run-tests"
cp "$scripts/run-bundled-sanitizer.sh" "$stage/run-sanitizer"

# with_libraries FILE...: their names in the stage, and those of the libraries there that they load.
with_libraries() {
    { printf '%s\n' "$@" && ldd "$@" | awk '$2 == "=>" { print $3 }'; } |
        xargs -d '\n' realpath --relative-base="$stage" | grep -v '^/' | sort -u
}
mapfile -t peers < <(find "$stage/lib" -name 'blockwarp-bench-dis.so' -o -name 'blockwarp-bench-xphoto.so')
mapfile -t others < <(find "$stage"/{bin,lib} -type f -name '[!l]*' | grep -vE 'bench-(dis|xphoto)\.so$')

step "Compressing the bundle"
comm -23 <(with_libraries "${peers[@]}") <(with_libraries "${others[@]}") | sed 's|^|blockwarp/|' |
    tar -C "$stage/.." -cJf "$peers_archive" --remove-files -T -
# Several programs hold the same GPU code, which a large window stores once. The highest level is
# slow, and is needed only when that code is there for every architecture.
level=9
[[ $preset == release ]] || level=3
tar -C "$stage/.." -c blockwarp | xz --lzma2="preset=$level,dict=128M" >"$archive.partial"
bytes=$(stat -c %s "$archive.partial")
((bytes < limit_mb * 1000000)) || die "$archive.partial has $bytes bytes; the limit is $limit_mb MB"
mv "$archive.partial" "$archive"
echo "$archive ($((bytes / 1000000)) MB): unpack it, then run blockwarp/run-tests"
echo "$peers_archive: unpack it there too, for the benchmarks that compare with OpenCV"
