#!/usr/bin/env bash
# Runs each linter over the named files, or over all that git does not ignore.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

files=()
for file; do
    files+=("$(realpath -e --relative-to="$root" "$file")")
done
cd "$root"
if [[ $# -eq 0 ]]; then
    listing=$(git ls-files --cached --others --exclude-standard)
    while read -r file; do
        if [[ -f $file ]]; then files+=("$file"); fi
    done <<<"$listing"
fi

llvm_tool() { command -v "$1-$llvm_version" || echo "$venv/bin/$1"; }

status=0
# check NAME PATTERN COMMAND...: runs COMMAND on the files that match PATTERN, if there are any.
check() {
    local matching
    mapfile -t matching < <(printf '%s\n' "${files[@]}" | grep -E "$2")
    [[ ${#matching[@]} -gt 0 ]] || return 0
    step "$1"
    "${@:3}" "${matching[@]}" || status=1
}

# Tests need no type annotations. With namespace packages, our vapoursynth/ would pass for the module.
check_types() {
    local file sources=()
    for file; do
        [[ $file == tests/* ]] || sources+=("$file")
    done
    [[ ${#sources[@]} -eq 0 ]] || "$venv/bin/mypy" --no-namespace-packages "${sources[@]}"
}

native='\.(c|h|cpp|hpp|cu|cuh|cl)$'
check includes "$native" "$venv/bin/python" scripts/check_layers.py
check clang-format "$native" "$(llvm_tool clang-format)" --dry-run --Werror
check shellcheck '\.sh$|^dev$|^\.ci/run$' shellcheck --external-sources
check "ruff check" '\.pyi?$' "$venv/bin/ruff" check
check "ruff format" '\.pyi?$' "$venv/bin/ruff" format --diff
check mypy '\.pyi?$' check_types
check clang-tidy "$native" "$venv/bin/python" scripts/clang_tidy.py \
    --tool "$(llvm_tool clang-tidy)" --build "$build" --cache "$cache/clang-tidy" --jobs "$jobs"

((status == 0)) || die "the linters found problems"
step "The linters found nothing"
