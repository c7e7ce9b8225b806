#!/usr/bin/env python3
"""Draws the JPEG schedules' speed by picture size, from the rows that report.py tabulates."""

import argparse
import math
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from report import ROOT, Grid, grid_of, read_results

PREFIX = "jpeg/schedules/time/"


def draw(axes: Axes, grid: Grid) -> None:
    pixels = [math.prod(map(int, size.split("x"))) for size in grid]
    first = next(iter(grid.values()))
    for schedule in first:
        ratios = [line[schedule]["ratio"] or math.nan for line in grid.values()]
        if schedule == "auto":
            axes.plot(pixels, ratios, "k:", label=schedule, linewidth=2.5, zorder=3)
        else:
            axes.plot(pixels, ratios, marker="o", markersize=3.5, label=schedule)
    axes.set(xscale="log", yscale="log", ylabel="Speed as a multiple of libjpeg-turbo's")
    axes.set_title(str(first["auto"]["device"]), fontsize=9)
    axes.minorticks_off()
    axes.set_xticks(pixels, list(grid), rotation=30, horizontalalignment="right")
    low, high = axes.get_ylim()
    ticks = [tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100) if low <= tick <= high]
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results")
    parser.add_argument("--plot", type=Path, default=ROOT / "bench/results/schedules.svg")
    arguments = parser.parse_args()

    machines = read_results(arguments.results).values()
    grids = [grid for rows in machines if (grid := grid_of(rows, PREFIX))]
    if not grids:
        return
    figure = Figure(figsize=(8, 4.5 * len(grids)), layout="constrained")
    for index, grid in enumerate(grids, 1):
        draw(figure.add_subplot(len(grids), 1, index), grid)
    # So that the same results give the same file.
    with mpl.rc_context({"svg.hashsalt": "blockwarp", "svg.fonttype": "none"}):
        figure.savefig(arguments.plot, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
