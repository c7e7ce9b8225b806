#!/usr/bin/env python3
"""Measures x265 with and without gpu-me on the real clips, and prints JSON for summarise.py."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from encodes import Clip, Encoder, Setting, run

CLIPS = (
    ("street", "street_1080p.264", 17),
    ("bunny", "bbb_720p.mp4", 25),
    ("cockatoo", "cockatoo_720p_444.mp4", 25),
    ("fade", "bbb_fade_480p.mp4", 49),
    ("steel", "tears_of_steel_cuts.webm", 49),
)
LOOPED_FRAMES = 300
LOOPED_RUNS = 3


def settings(programs: Path) -> list[Setting]:
    control = {"LD_PRELOAD": str(programs.parent / "lib" / "blockwarp-bench-zero-vectors.so")}
    return [
        *map(Setting, ("veryslow", "slower", "slow", "medium", "fast", "veryfast")),
        Setting("slow", "gpu-me=vectors"),
        Setting("slow", "gpu-me=vectors", "zeroed", control),
        *(Setting(name, "gpu-me=prune") for name in ("veryslow", "slow", "medium")),
        Setting("slow", "me=hex:subme=2"),
        Setting("slow", "me=hex:no-rect"),
        Setting("slower", "me=hex:subme=2:no-amp:limit-refs=3"),
    ]


def describe_machine(programs: Path, backend: str) -> str:
    listing = subprocess.check_output([programs / "blockwarp", "devices", "--json"])
    usable = {d["backend"]: d["name"] for d in reversed(json.loads(listing)) if d["usable"]}
    if backend not in usable:
        sys.exit(f"--backend {backend}: not usable here; see `blockwarp devices`")
    cpu = f"{len(os.sched_getaffinity(0))} cores of {usable['cpu']}"
    return cpu if backend == "cpu" else f"{usable[backend]} and {cpu}"


def wall_clock(encoder: Encoder, clip: Clip) -> dict[str, float]:
    """Median frames/s of runs that take turns, so that a busy host slows both sides alike."""
    looped = clip.source
    if looped.suffix == ".264":  # FFmpeg cannot loop a raw stream.
        looped = encoder.folder / "loop.mp4"
        run([*encoder.ffmpeg, "-i", clip.source, "-c", "copy", looped])
    pair = (Setting("slow"), Setting("slow", "gpu-me=prune"))
    rates: dict[str, list[float]] = {setting.name: [] for setting in pair}
    for setting in pair * LOOPED_RUNS:
        rates[setting.name].append(encoder.frames_per_second(looped, LOOPED_FRAMES, setting))
    return {name: round(statistics.median(runs), 2) for name, runs in rates.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    root = Path(__file__).resolve().parents[2]
    programs = root / "bin" if (root / "bin").is_dir() else root / "build" / "bin"
    parser.add_argument("--programs", type=Path, default=programs, help="the folder of x265")
    parser.add_argument("--backend", default="cuda", help="cpu needs no GPU, but is slow")
    parser.add_argument("--frames", type=int, help="of each clip; 17 to 49 by default")
    parser.add_argument("--presets", nargs="+", help="only the settings of these")
    parser.add_argument("clips", nargs="*", type=Path, help="in place of BLOCKWARP_TEST_DATA's")
    arguments = parser.parse_args()

    if arguments.clips:
        named = [(path.stem, path, 25) for path in arguments.clips]
    elif data := os.environ.get("BLOCKWARP_TEST_DATA"):
        named = [(name, Path(data, "video", file), frames) for name, file, frames in CLIPS]
    else:
        parser.error("name some clips, or set BLOCKWARP_TEST_DATA")
    clips = [Clip(name, path, arguments.frames or frames) for name, path, frames in named]
    programs = arguments.programs.resolve()
    chosen = [s for s in settings(programs) if s.preset in (arguments.presets or [s.preset])]

    encoder = Encoder(programs, arguments.backend)
    results = {
        "machine": describe_machine(programs, arguments.backend),
        "frames": {clip.name: clip.frames for clip in clips},
        "wall_clock": {} if arguments.backend == "cpu" else wall_clock(encoder, clips[0]),
    }
    encodes = sorted(map(json.dumps, encoder.encode_all(clips, chosen)))
    print(json.dumps(results)[:-1] + ', "encodes": [\n' + ",\n".join(encodes) + "\n]}")


if __name__ == "__main__":
    main()
