#!/usr/bin/env python3
"""Rewrites the short tables of docs/performance.md from the results in bench/results/.

A table stands between `<!-- comparison: NAME -->` and `<!-- end -->`.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from statistics import fmean, median

from report import ROOT, Row, figure, filled, read_results

sys.path.insert(0, str(ROOT / "bench/cuts"))
sys.path.insert(0, str(ROOT / "bench/encoder"))
import summarise
import tally
from summarise import QUALITIES, TIMES, by_clip

RESULTS = ROOT / "bench/results"
TABLE = re.compile(r"(<!-- comparison: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

# For each table, what the page calls a row, and blockwarp-bench's name for that row.
COMPARISONS = {
    "motion": {
        "Default search": "cuda/default/1080p",
        "`goal=coding`": "cuda/options/goal=coding",
        "All 593 PUs at ±32, kernel only": "cuda/kernels/all PUs, range 32, time",
        "Default search, one CPU thread": "cpu/default/1080p",
        "`block=16` at ±16, one CPU thread": "cpu/mestimate/block 16, range 16",
    },
    "commands": {
        "`gpu_me`": "cuda/commands/gpu_me",
        "`gpu_me=draw=arrows`": "cuda/commands/gpu_me=draw=arrows",
        "`gpu_denoise=preset=fast`": "cuda/commands/gpu_denoise=preset=fast",
        "`gpu_stabilize`": "cuda/commands/gpu_stabilize",
        "`gpu_me` behind NVDEC": "cuda/nvdec",
    },
    "flow": {
        "1080p, one pair a call": "cuda/flow/1920x1080, 1 to a call",
        "1080p, 16 pairs a call": "cuda/flow/1920x1080, 16 to a call",
        f"224{TIMES}224, 256 pairs a call": "cuda/flow/224x224, 256 to a call",
        "1080p, one CPU thread": "cpu/flow",
    },
    "accuracy": {
        "Sintel, blocks": "accuracy/sintel/end-point error",
        "Sintel, dense": "accuracy/sintel/end-point error, dense",
        "Drift below a pixel, blocks": "accuracy/scenes/sub-pixel drift",
        "Drift below a pixel, dense": "accuracy/scenes/sub-pixel drift, dense",
        "Blurred motion of 120 px, dense": "accuracy/scenes/blurred motion of 120 px, dense",
    },
    "filters": {
        "Denoising": "filters/speed/denoise/preset=good",
        "Denoising, `preset=fast`": "filters/speed/denoise/preset=fast",
        "Doubling the rate": "filters/speed/interpolate/fps=50",
        "Stabilising": "filters/speed/stabilize",
    },
    "oilpaint": {
        "Kernels only": "oilpaint/kernels/radius 5, 20 levels",
        "From and to pinned memory": "oilpaint/stream/pinned frames",
        "One CPU thread": "oilpaint/opencv/radius 5, 20 levels",
    },
    "jpeg": {
        "A batch of 128 at 1080p": "jpeg/nvjpeg/batch/all threads",
        "One at 1080p": "jpeg/nvjpeg/single/1080p",
        "One of 12 megapixels": "jpeg/nvjpeg/single/12 MP",
    },
    "opencl": {
        "Default search, host to host": "opencl/default/goal=motion",
        "All 593 PUs at ±32, kernel only": "opencl/kernels/all PUs, range 32",
        "Oil paint, kernels only": "opencl/kernels/oil paint",
    },
}


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "\n".join(summarise.table(heads, lines)).strip()


def measured_rows(results: dict[str, list[Row]]) -> dict[str, Row]:
    """By name, each from the first machine that measured it."""
    machines = reversed(results.values())
    return {row["name"]: row for rows in machines for row in rows if row["ours"] is not None}


def comparison(names: dict[str, str], rows: dict[str, Row]) -> list[str]:
    if missing := [name for name in names.values() if name not in rows]:
        sys.exit(f"the results lack {'; '.join(missing)}")
    chosen = {label: rows[name] for label, name in names.items()}
    has_peers = any("against" in row for row in chosen.values())
    lines = []
    for label, row in chosen.items():
        peer = f"{figure(row['peer'])} ({row['against']})" if "against" in row else ""
        lines.append([label, f"{figure(row['ours'])} {row['unit']}", *[peer] * has_peers])
    devices = dict.fromkeys(str(row["device"]) for row in chosen.values())
    return [table(["Case", "blockwarp", *["Peer"] * has_peers], lines), f"On {'; '.join(devices)}."]


def x265(results: summarise.Results) -> list[str]:
    """Medians, because one clip, the screen recording, lifts every mean."""
    qualities = {
        name: quality
        for name, quality in QUALITIES.items()
        if name in ("PSNR-Y", "VMAF") and quality in results["encodes"][0]
    }
    lines = []
    for setting in summarise.changed_settings(results):
        clips = by_clip(results, setting)
        sizes = [
            median(clip.bd_rate for clip in by_clip(results, setting, quality))
            for quality in qualities.values()
        ]
        sizes.append(max(clip.bd_rate for clip in clips))
        speed_up = f"{median(clip.speed_up for clip in clips):.1f}{TIMES}"
        lines.append([summarise.label(setting), speed_up, *(f"{size:+.1f}%" for size in sizes)])
    wall_clock = " and ".join(
        f"{pruned / off:.1f}{TIMES} as fast at `{preset}`"
        for preset, (off, pruned) in results["wall_clock"].items()
    )
    return [
        table(["Setting", "Speed-up", *qualities, "PSNR-Y, worst clip"], lines),
        f"On {results['machine']}. By the wall clock, FFmpeg with `prune` is {wall_clock}.",
    ]


def scene_cuts(results: tally.Results) -> list[str]:
    lines = []
    for detector in next(iter(results.values())):
        scores = [tally.f1(tallies[detector]) for tallies in results.values()]
        lines.append([detector, f"{fmean(scores):.2f}", f"{min(scores):.2f}"])
    return [table(["Detector", "Mean F1", "Worst class"], lines)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", type=Path, default=ROOT / "docs/performance.md")
    page = parser.parse_args().page

    rows = measured_rows(read_results(RESULTS))
    tables = {name: comparison(names, rows) for name, names in COMPARISONS.items()}
    tables["x265"] = x265(json.loads((RESULTS / "encoder/results.json").read_text()))
    tables["cuts"] = scene_cuts(json.loads((RESULTS / "cuts/results.json").read_text()))
    page.write_text(TABLE.sub(lambda match: filled(match, tables[match[2]]), page.read_text()))


if __name__ == "__main__":
    main()
