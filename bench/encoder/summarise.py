#!/usr/bin/env python3
"""Rewrites the tables in bench/results/encoder/ from the results there, and prints the targets."""

import argparse
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from comparison import Comparison, Quality, compare, mean
from encodes import Encode

ROOT = Path(__file__).resolve().parents[2]
SECTION = re.compile(r"(<!-- encoder results -->\n).*?(<!-- end -->)", re.DOTALL)
TIMES = "\N{MULTIPLICATION SIGN}"
QUALITIES: dict[str, Quality] = {
    "PSNR-Y": "psnr_y",
    "PSNR-YUV": "psnr_yuv",
    "SSIM": "ssim",
    "VMAF": "vmaf",
}

# The least speed-up and the most BD-rate on PSNR-Y, as means over the clips.
TARGETS = {
    "slow gpu-me=vectors": Comparison(1.4, 0.5),
    "slow gpu-me=prune": Comparison(2.3, 0.3),
    "slow gpu-me=prune gpu-me-filter=1": Comparison(2.2, -3.5),
    "slow gpu-me=prune gpu-me-filter=1 gpu-me-haste=4": Comparison(3, 0),
    "medium gpu-me=prune": Comparison(1.6, 1),
    "veryslow gpu-me=prune": Comparison(2.7, 3.5),
}
BY_CLIP = ("slow gpu-me=prune", "slow gpu-me=prune gpu-me-filter=1", "medium gpu-me=prune")


class Results(TypedDict):
    machine: str
    frames: dict[str, int]
    wall_clock: dict[str, list[float]]
    encodes: list[Encode]


def by_clip(results: Results, setting: str, quality: Quality = "psnr_y") -> list[Comparison]:
    """Against the same preset unchanged."""
    anchor = setting.split()[0]
    return [
        compare(results["encodes"], clip, setting, anchor, quality) for clip in results["frames"]
    ]


def changed_settings(results: Results) -> list[str]:
    return list(dict.fromkeys(e["setting"] for e in results["encodes"] if " " in e["setting"]))


def cell(comparison: Comparison) -> str:
    return f"{comparison.speed_up:.2f}{TIMES}, {comparison.bd_rate:+.1f}%"


def label(setting: str) -> str:
    return f"`{setting.replace('gpu-me=', '').replace('gpu-me-', '')}`"


def table(heads: Iterable[str], rows: list[list[str]]) -> list[str]:
    lines = [f"| {' | '.join(cells)} |" for cells in (heads, *rows)]
    return ["", lines[0], "|---" + "|--:" * (len(rows[0]) - 1) + "|", *lines[1:]]


def mean_row(results: Results, setting: str) -> list[str]:
    rates = [
        f"{mean(by_clip(results, setting, quality)).bd_rate:+.1f}%"
        if quality in results["encodes"][0]
        else ""
        for quality in QUALITIES.values()
    ]
    return [label(setting), f"**{mean(by_clip(results, setting)).speed_up:.2f}{TIMES}**", *rates]


def tables(runs: list[Results]) -> str:
    """The first run has the tables by clip and of the wall clock."""
    first = runs[0]
    means = [mean_row(run, setting) for run in runs for setting in changed_settings(run)]
    lines = [f"On {first['machine']}:", *table(["Setting", "Speed-up", *QUALITIES], means)]
    settings = [setting for setting in changed_settings(first) if setting in BY_CLIP]
    clips = [f"{clip}, {frames} frames" for clip, frames in first["frames"].items()]
    columns = [clips, *(list(map(cell, by_clip(first, setting))) for setting in settings)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if settings:
        lines += table(["Speed-up and PSNR-Y", *map(label, settings)], rows)
    rates = [
        [f"`{preset}`", f"{off:.1f}", f"{pruned:.1f}", f"**{pruned / off:.2f}{TIMES}**"]
        for preset, (off, pruned) in first["wall_clock"].items()
    ]
    if rates:
        lines += table(["Wall clock, frames/s", "`off`", "`prune`", "Speed-up"], rates)
    return "\n".join(lines)


def print_targets(results: Results) -> None:
    for setting in changed_settings(results):
        if target := TARGETS.get(setting):
            found = mean(by_clip(results, setting))
            is_met = found.speed_up >= target.speed_up and found.bd_rate <= target.bd_rate
            print(f"{setting}: {cell(found)}; {cell(target)} is {'met' if is_met else 'MISSED'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", type=Path, help="only print this file's tables")
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    if arguments.results:
        print(tables([json.loads(arguments.results.read_text())]))
        return

    paths = sorted((ROOT / "bench/results/encoder").glob("*.json"))
    runs: list[Results] = [json.loads(path.read_text()) for path in paths]
    page = ROOT / "bench/results/encoder/README.md"
    old = page.read_text()
    new = SECTION.sub(lambda match: f"{match[1]}\n{tables(runs)}\n\n{match[2]}", old)
    if arguments.check and new != old:
        sys.exit(f"{page} is stale: run bench/encoder/summarise.py")
    if not arguments.check:
        page.write_text(new)
    for run in runs:
        print_targets(run)


if __name__ == "__main__":
    main()
