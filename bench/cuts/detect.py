#!/usr/bin/env python3
"""Counts the scene cuts that blockwarp, PySceneDetect and scdet find in films with known cuts.

It prints JSON for bench/results/cuts/results.json. Every detector runs at its defaults.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import scenedetect
from films import CLASSES, encode, read_shots, splice
from tally import Results, Tally, count

ROOT = Path(__file__).resolve().parents[2]
SHOTS_IN_A_FILM = 10


def frames_tagged(ffmpeg: Path, graph: str, tag: str, film: Path) -> list[int]:
    """The frames that get the metadata `tag`, which is a regular expression."""
    graph += ",metadata=print:file=-"
    command = [str(ffmpeg), "-v", "error", "-i", str(film), "-vf", graph, "-f", "null", "-"]
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [int(part.split()[0]) for part in text.split("frame:")[1:] if re.search(tag, part)]


def py_scene_detect(name: str, film: Path) -> list[int]:
    scenes = scenedetect.detect(str(film), getattr(scenedetect, name)())
    return [start.frame_num for start, _ in scenes[1:]]


def detectors(ffmpeg: Path) -> dict[str, Callable[[Path], list[int]]]:
    # Cuts are the same for every search, so this is the quickest.
    ours = "gpu_me=search=full:goal=coding:range=1:subpel=1:block=64"
    return {
        "blockwarp": partial(frames_tagged, ffmpeg, ours, "scene_cut=1"),
        "AdaptiveDetector": partial(py_scene_detect, "AdaptiveDetector"),
        "ContentDetector": partial(py_scene_detect, "ContentDetector"),
        "scdet": partial(frames_tagged, ffmpeg, "scdet", r"scd\.time="),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--films", type=int, default=5, help="for each class")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if not (data := os.environ.get("BLOCKWARP_TEST_DATA")):
        sys.exit("BLOCKWARP_TEST_DATA must name the folder with the clips")

    ffmpeg = arguments.programs / "ffmpeg"
    sources = list(read_shots(ffmpeg, Path(data) / "video"))
    finders = detectors(ffmpeg)
    results: Results = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "film.mp4"
        for number, (name, disturb) in enumerate(CLASSES.items()):
            rng = np.random.default_rng([arguments.seed, number])
            tallies = results[name] = {key: Tally(found=0, missed=0, false=0) for key in finders}
            for _ in range(arguments.films):
                film = splice(sources, disturb, SHOTS_IN_A_FILM, rng)
                encode(ffmpeg, film, path, is_interlaced=name == "fields")
                for detector, find in finders.items():
                    count(tallies[detector], film.cuts, find(path))
            print(name, tallies, file=sys.stderr)
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
