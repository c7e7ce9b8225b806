# shellcheck shell=bash disable=SC2154
# Sourced to insert lines into x265's files, under $tree. Anchors are plain text, and each is sought
# from the one before it, so a script reads in the order of the file that it edits.

# edit FILE [grafted]: starts from the file as x265 ships it, which is kept beside it; or as it is.
edit() {
    file=$tree/source/$1
    [[ -f $file.stock ]] || cp -p "$file" "$file.stock"
    if [[ $# -eq 1 ]]; then mapfile -t lines <"$file.stock"; else mapfile -t lines <"$file"; fi
    cursor=0
}

seek() {
    for (( ; cursor < ${#lines[@]}; ++cursor)); do
        [[ ${lines[cursor]} != *"$1"* ]] || return 0
    done
    echo "$0: $file lacks '$1' where x265 4.1 has it" >&2
    exit 1
}

put() {
    lines=("${lines[@]:0:cursor}" "$@" "${lines[@]:cursor}")
    ((cursor += $#))
}

# before ANCHOR LINE...
before() {
    seek "$1"
    put "${@:2}"
}

# after ANCHOR LINE...
after() {
    seek "$1"
    ((++cursor))
    put "${@:2}"
}

# An unchanged file keeps its timestamp, and so is not compiled again.
save() {
    printf '%s\n' "${lines[@]}" | cmp -s - "$file" || printf '%s\n' "${lines[@]}" >"$file"
}
