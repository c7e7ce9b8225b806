#!/usr/bin/env python3
"""Measures the VapourSynth plugin beside MVTools, for picture and rate, and prints JSON.

Each filter gets 4:2:0 frames from memory, and all of VapourSynth's threads. Its first frames are
judged against the true ones, and warm it up. The clip then plays on, forth and back, and is timed.

It needs VapourSynth, MVTools, and the clips in video/ under BLOCKWARP_TEST_DATA. The plugin and
FFmpeg are those of the build that BLOCKWARP_BIN names, unless the plugin is installed.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Callable
from statistics import harmonic_mean, mean
from typing import Any

from array_clips import clip_of, lumas_of
from excerpts import PROGRAMS, read
from mvtools import degrain, flow_fps
from trials import Trial, halved, noisy

import vapoursynth as vs

Script = Callable[[Any], Any]
Row = dict[str, Any]
CLIPS = ["roof_pan_1080p10.mp4", "street_1080p.264", "talking_head_1080p.mp4"]
JUDGED = 21  # Frames of output.
LEAST_SPEEDUP = 3  # On a GPU.


def measure(script: Script, trials: list[Trial], timed: int) -> Row:
    scores, rates = [], []
    for frames, judge in trials:
        clip = script(clip_of(frames, vs.YUV420P8, 2 * (JUDGED + timed)))
        scores.append(round(judge(lumas_of(clip[:JUDGED])), 2))
        start = time.perf_counter()
        count = sum(1 for _ in clip[JUDGED : JUDGED + timed].frames(close=True))
        rates.append(count / (time.perf_counter() - start))
    return {"scores": scores, "rate": round(harmonic_mean(rates), 1)}


def compare(trials: list[Trial], scripts: dict[str, Script], timed: int) -> dict[str, Row]:
    """The last script is the peer's. Says on stderr how the others stand against it."""
    rows = {name: measure(script, trials, timed) for name, script in scripts.items()}
    *ours, (peer_name, peer) = rows.items()
    for name, row in ours:
        speedup, gain = row["rate"] / peer["rate"], mean(row["scores"]) - mean(peer["scores"])
        verdict = "met" if speedup >= LEAST_SPEEDUP and gain > 0 else "missed"
        print(
            f"{name} against {peer_name}: {speedup:.2f} times the rate, {gain:+.2f} dB; "
            f"{LEAST_SPEEDUP} times with the better picture: {verdict}",
            file=sys.stderr,
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", help="the plugin's")
    parser.add_argument("--frames", type=int, default=600, help="of output, timed for each clip")
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080), metavar=("W", "H"))
    args = parser.parse_args()

    if not hasattr(vs.core, "blockwarp"):
        vs.core.std.LoadPlugin(str(PROGRAMS.parent / "lib/blockwarp-vapoursynth.so"))
    log: list[str] = []
    vs.core.add_log_handler(lambda _, line: log.append(line))
    ours, backend = vs.core.blockwarp, args.backend
    denoisers: dict[str, Script] = {
        "`Denoise`": lambda clip: ours.Denoise(clip, backend=backend),
        '`Denoise(preset="fast")`': lambda clip: ours.Denoise(clip, preset="fast", backend=backend),
        "MVTools' Degrain3": degrain,
    }
    interpolators: dict[str, Script] = {
        "`Interpolate`": lambda clip: ours.Interpolate(clip, fps=50, backend=backend),
        "MVTools' FlowFPS": flow_fps,
    }

    excerpts = [read(name, 0, JUDGED, args.size) for name in CLIPS]
    rows = compare([noisy(clean, n) for n, clean in enumerate(excerpts)], denoisers, args.frames)
    rows |= compare([halved(whole) for whole in excerpts], interpolators, args.frames)
    device = re.findall(r"backend=\w+ on (.+?) \(", "\n".join(log))[0]
    setting = {"device": device, "threads": vs.core.num_threads, "size": args.size, "clips": CLIPS}
    print(json.dumps({**setting, "rows": rows}, indent=1))


if __name__ == "__main__":
    main()
