#!/usr/bin/env python3
"""Rewrites the tables and the plot of docs/encoder.md from measure.py's results."""

import argparse
import json
import re
import sys
from itertools import cycle
from pathlib import Path
from typing import TypedDict

from comparison import Comparison, Quality, compare, mean
from encodes import Encode

ROOT = Path(__file__).resolve().parents[2]
SECTION = re.compile(r"(<!-- encoder results -->\n).*?(<!-- end -->)", re.DOTALL)
PLOT_ANCHOR = "slow"

# The least speed-up and the most BD-rate.
TARGETS = {
    "slow gpu-me=vectors": (1.4, 0.5),
    "slow gpu-me=prune": (1.9, 2.0),
    "veryslow gpu-me=prune": (2.7, 3.5),
    "medium gpu-me=prune": (1.15, 1.0),
}


class Results(TypedDict):
    machine: str
    frames: dict[str, int]
    wall_clock: dict[str, float]
    encodes: list[Encode]


def by_clip(
    results: Results, setting: str, anchor: str, quality: Quality = "psnr_y"
) -> list[Comparison]:
    return [
        compare(results["encodes"], clip, setting, anchor, quality) for clip in results["frames"]
    ]


def settings_of(results: Results) -> list[str]:
    return sorted({encode["setting"] for encode in results["encodes"]})


def cell(comparison: Comparison) -> str:
    return f"{comparison.speed_up:.2f}\N{MULTIPLICATION SIGN}, {comparison.bd_rate:+.1f}%"


def target_cell(setting: str, average: Comparison) -> str:
    if setting not in TARGETS:
        return ""
    target = Comparison(*TARGETS[setting])
    is_met = average.speed_up >= target.speed_up and average.bd_rate <= target.bd_rate
    return cell(target) + ("" if is_met else " (**missed**)")


def tables(results: Results) -> str:
    clips = [f"{clip}, {frames} frames" for clip, frames in results["frames"].items()]
    lines = [f"On {results['machine']}:", ""]
    lines += [
        f"| Setting | Mean | Target | {' | '.join(clips)} | Mean on YUV |",
        "|---" * (4 + len(clips)) + "|",
    ]
    changed = [setting for setting in settings_of(results) if " " in setting]
    for setting in sorted(changed, key=lambda name: "gpu-me" not in name):
        comparisons = by_clip(results, setting, setting.split()[0])
        average = mean(comparisons)
        cells = [f"`{setting}`", f"**{cell(average)}**", target_cell(setting, average)]
        with_chroma = mean(by_clip(results, setting, setting.split()[0], "psnr_yuv"))
        cells += [*map(cell, comparisons), f"{with_chroma.bd_rate:+.1f}%"]
        lines.append(f"| {' | '.join(cells)} |")
    if results["wall_clock"]:
        before, after = results["wall_clock"].values()
        lines += [
            "",
            "| Wall clock, 300 frames | `off` | `prune` | Speed-up |",
            "|---|--:|--:|--:|",
        ]
        rates = f"{before:.1f} frames/s | {after:.1f} frames/s"
        lines.append(f"| `slow` | {rates} | **{after / before:.2f}\N{MULTIPLICATION SIGN}** |")
    return "\n".join(lines)


def plot(results: Results, path: Path) -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.hashsalt": "", "svg.fonttype": "none", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(9, 5.5), layout="constrained")
    # The control lies far above the rest.
    settings = [setting for setting in settings_of(results) if "zeroed" not in setting]
    points = {setting: mean(by_clip(results, setting, PLOT_ANCHOR)) for setting in settings}
    settings.sort(key=lambda setting: points[setting].speed_up)
    for label, parameters, style, colour in (
        ("x265's presets", "", "o-", "#555555"),
        ("gpu-me=prune", "gpu-me=prune", "s-", "#c8401e"),
        ("gpu-me=vectors", "gpu-me=vectors", "D", "#c07800"),
    ):
        names = [name for name in settings if name.partition(" ")[2] == parameters]
        places = [(points[name].speed_up, points[name].bd_rate) for name in names]
        axes.plot(*zip(*places, strict=True), style, color=colour, label=label, linewidth=1)
        offset, side = ((4, -12), "left") if parameters else ((-2, 6), "right")
        for name, place in zip(names, places, strict=True):
            preset = name.split()[0]
            axes.annotate(preset, place, offset, textcoords="offset points", ha=side, color=colour)
    tweaks = [name for name in settings if " " in name and "gpu-me" not in name]
    for name, marker in zip(tweaks, cycle("^vP")):
        axes.plot(points[name].speed_up, points[name].bd_rate, marker, color="#2a6fb0", label=name)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}\N{MULTIPLICATION SIGN}"))
    axes.set_xlabel(f"Speed in CPU time, against {PLOT_ANCHOR} (further right is faster)")
    axes.set_ylabel(f"BD-rate in %, against {PLOT_ANCHOR} (lower is smaller)")
    axes.margins(0.08)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", type=Path, help="only print this file's tables")
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    path = arguments.results or ROOT / "bench/results/encoder/results.json"
    results: Results = json.loads(path.read_text())
    if arguments.results:
        print(tables(results))
        return

    page = ROOT / "docs/encoder.md"
    old = page.read_text()
    new = SECTION.sub(lambda match: f"{match[1]}\n{tables(results)}\n\n{match[2]}", old)
    if not arguments.check:
        page.write_text(new)
        plot(results, ROOT / "docs/images/encoder.svg")
    elif new != old:
        sys.exit(f"{page} is stale: run bench/encoder/summarise.py")


if __name__ == "__main__":
    main()
