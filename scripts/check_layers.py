#!/usr/bin/env python3
"""Fails if a named source file includes from a folder that docs/architecture.md keeps from it."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')

PUBLIC = {"include"}
GROUND = PUBLIC | {"base", "runtime"}
DEVICES = {"cuda", "opencl"}
MOTION = {"me_core"}
ON_MOTION = {"report", "temporal"}
ENGINES = ON_MOTION | {"painterly", "jpeg_gpu"}
FRONT_ENDS = {"cli", "encoder", "examples", "ffmpeg_filter", "media", "python", "vapoursynth"}
PRODUCT = GROUND | DEVICES | MOTION | ENGINES | FRONT_ENDS | {"api"}

# What each folder may include, besides itself.
ALLOWED: dict[str, set[str]] = {
    "include": set(),
    "base": PUBLIC,
    "runtime": GROUND,
    **dict.fromkeys(DEVICES, GROUND),
    "me_core": GROUND | DEVICES,  # Only for the exhaustive search, whose forms are handwritten.
    # An engine reaches a back end only by running passes.
    **dict.fromkeys(ENGINES, GROUND),
    **dict.fromkeys(ON_MOTION, GROUND | MOTION),
    "api": GROUND | DEVICES | MOTION | ENGINES,
    **dict.fromkeys(FRONT_ENDS, PUBLIC),
    "bench": PRODUCT,
    "tests": PRODUCT,
}


def folder_of(header: str, source: Path) -> str | None:
    """None for a header from outside the project."""
    for base in (source.parent, Path(), Path("include")):
        if (base / header).is_file():
            return Path(os.path.relpath(base / header)).parts[0]
    return None


def problems(source: Path) -> Iterator[str]:
    own = source.parts[0]
    if own not in ALLOWED:
        yield f"{source}: {own}/ has no layer in {Path(__file__).name}"
        return
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        included = INCLUDE.match(line)
        folder = included and folder_of(included[1], source)
        if folder and folder != own and folder not in ALLOWED[own]:
            yield f"{source}:{number}: {own}/ may not include from {folder}/"


def main() -> None:
    found = [problem for name in sys.argv[1:] for problem in problems(Path(name))]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
