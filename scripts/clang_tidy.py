"""Runs clang-tidy on the translation units that read the named files, and remembers clean ones.

A unit is checked again when the tool, its settings, the command or any file of the project that
the unit includes has changed. The checkout's own path does not count, so clones share the cache.
"""

import argparse
import functools
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
# Only these carry over from the build: the rest, nvcc's above all, may mean nothing to clang.
PORTABLE_FLAGS = ("-I", "-D", "-U", "-std=", "-march=", "-mavx", "-msse")
# Of the generated sources, those that check the passes. The other instruction sets repeat one.
PASS_FORMS = ("host.cpp", "avx2.cpp", "cuda.cu", "opencl.cpp")
# To parse these again for each unit would take a third of the time. Every unit gets the standard
# ones, so this check does not notice when one of them is used without being included.
STANDARD_HEADERS = (
    *("algorithm", "array", "atomic", "chrono", "filesystem", "functional", "map", "memory"),
    *("mutex", "optional", "ranges", "span", "sstream", "string", "thread", "vector"),
)
TEST_HEADERS = ("gtest/gtest.h", "gmock/gmock.h")


@functools.cache
def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text())


@dataclass
class Unit:
    source: Path
    flags: list[str]

    @functools.cached_property
    def project_files(self) -> list[Path]:
        """The source and what it includes of the project, whatever the preprocessor would skip."""
        folders = [Path(flag[2:]) for flag in self.flags if flag.startswith("-I")]
        found = [self.source]
        for file in found:
            for name in includes_of(file):
                for folder in (file.parent, *folders):
                    header = (folder / name).resolve()
                    if header.is_file() and header.is_relative_to(ROOT) and header not in found:
                        found.append(header)
        return found

    @property
    def common_headers(self) -> tuple[str, ...]:
        """What may be precompiled for it. That would not suit another language or processor."""
        is_plain = not any(flag.startswith(("-m", "-x")) for flag in self.flags)
        if not is_plain or "-std=c++20" not in self.flags:
            return ()
        included = {name for file in self.project_files for name in includes_of(file)}
        return (*STANDARD_HEADERS, *(header for header in TEST_HEADERS if header in included))

    def fingerprint(self, tool_version: str) -> str:
        settings = [folder / ".clang-tidy" for folder in self.source.parents]
        command = " ".join([tool_version, str(self.source), *self.flags])
        digest = hashlib.sha256(command.replace(str(ROOT), "").encode())
        for file in (*self.project_files, *filter(Path.is_file, settings)):
            digest.update(file.read_bytes())
        return digest.hexdigest()


def portable_flags(words: list[str], directory: Path) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word == "--options-file":
            options = (directory / next(remaining)).read_text()
            yield from portable_flags(shlex.split(options), directory)
        elif word.startswith("-isystem"):
            yield "-isystem" + (word.removeprefix("-isystem").lstrip("=") or next(remaining))
        elif word.startswith(PORTABLE_FLAGS):
            yield word


def cuda_flags(nvcc: Path) -> list[str]:
    toolkit = nvcc.resolve().parent.parent
    return [
        *("-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_80", "-nocudalib"),
        *(f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"),
    ]


def cmake_units(build: Path) -> Iterator[Unit]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source, words = Path(entry["file"]).resolve(), shlex.split(entry["command"])
        if source.is_relative_to(build.resolve()) and source.name not in PASS_FORMS:
            continue
        flags = list(portable_flags(words, Path(entry["directory"])))
        yield Unit(source, flags + (cuda_flags(Path(words[0])) if source.suffix == ".cu" else []))


def filter_units(build: Path) -> Iterator[Unit]:
    """The filters, the decoder and their part of ffmpeg, which FFmpeg's own build compiles."""
    tree = (build / "ffmpeg-tree").resolve()
    flags = ["-std=gnu17", "-DHAVE_AV_CONFIG_H", f"-I{ROOT}/include"]
    flags += [f"-isystem{tree}/{folder}" for folder in ("src", "deps/include")]
    for source in (ROOT / "ffmpeg_filter").glob("*.c"):
        folders = {"gpu": "libavcodec", "ffmpeg": "fftools"}
        folder = folders.get(source.name.partition("_")[0], "libavfilter")
        yield Unit(source, [*flags, f"-isystem{tree}/src/{folder}"])


def encoder_units(build: Path) -> Iterator[Unit]:
    """The graft, which x265's own build compiles."""
    tree = (build / "x265-tree").resolve()
    flags = ["-std=gnu++17", "-DX265_NS=x265", "-DX265_DEPTH=8", f"-I{ROOT}/include"]
    folders = ("8-bit", "src/source", "src/source/common", "src/source/encoder")
    flags += [f"-isystem{tree}/{folder}" for folder in folders]
    for source in (ROOT / "encoder").rglob("*.cpp"):
        yield Unit(source, flags)


def precompile(headers: tuple[str, ...], tool: Path, folder: Path) -> list[str]:
    """Gives the flags that use the result. PyPI's clang-tidy has no compiler to make one."""
    compiler = tool.resolve().with_name("clang++")
    if not headers or not compiler.exists():
        return []
    source = Path(tempfile.mkdtemp(dir=folder), "common.hpp")
    source.write_text("".join(f"#include <{header}>\n" for header in headers))
    result = source.with_suffix(".pch")
    flags = ("-std=c++20", "-fpch-instantiate-templates")
    subprocess.run([compiler, *flags, source, "-o", result], check=True)
    return ["-include-pch", str(result)]


def check(unit: Unit, tool: Path, more_flags: list[str], mark: Path) -> bool:
    command = [str(tool), "--quiet", str(unit.source), "--", *unit.flags, *more_flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    clean = result.returncode == 0
    report = "" if clean else f"\n{result.stdout}{result.stderr}"
    print(f"{'ok    ' if clean else 'FAILED'} {unit.source.relative_to(ROOT)}{report}", flush=True)
    if clean:
        mark.touch()
    return clean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True, type=Path, help="the path of clang-tidy")
    parser.add_argument("--build", required=True, type=Path, help="a folder that ./dev configured")
    parser.add_argument("--cache", required=True, type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()

    named = {file.resolve() for file in args.files}
    kinds = (cmake_units, filter_units, encoder_units)
    by_source = {unit.source: unit for kind in kinds for unit in kind(args.build)}
    units = [unit for unit in by_source.values() if named.intersection(unit.project_files)]

    version = subprocess.check_output([args.tool, "--version"], text=True)
    args.cache.mkdir(parents=True, exist_ok=True)
    marks = [(unit, args.cache / unit.fingerprint(version)) for unit in units]
    due = [(unit, mark) for unit, mark in marks if not mark.exists()]
    print(f"{len(due)} to check, {len(units) - len(due)} unchanged since found clean", flush=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        flags = {
            headers: precompile(headers, args.tool, Path(folder))
            for headers in {unit.common_headers for unit, _ in due}
        }
        jobs = [(unit, args.tool, flags[unit.common_headers], mark) for unit, mark in due]
        results = list(pool.map(lambda job: check(*job), jobs))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
