#!/usr/bin/env python3
"""Draws the pictures of docs/flow.md: the sample scene beside its truth, and compare.py's plot."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import blockwarp
import matplotlib as mpl
import numpy as np
from matplotlib.colors import hsv_to_rgb
from matplotlib.figure import Figure
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT, FRAMES = 1280, 720, 61  # The scene is composed for its frame 60.


def colours(flow: NDArray[Any], fastest: float) -> NDArray[Any]:
    """The direction as a hue, which fades to white at rest."""
    hue = np.arctan2(-flow[1], -flow[0]) / (2 * np.pi) % 1
    strength = np.minimum(np.hypot(*flow) / fastest, 1)
    return hsv_to_rgb(np.dstack([hue, strength, np.ones_like(hue)]))


def draw_scene(programs: Path, picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clip, flo = Path(folder, "scene.y4m"), Path(folder, "truth.flo")
        options = ["--size", f"{WIDTH}x{HEIGHT}", "--frames", str(FRAMES), "--truth", str(flo)]
        subprocess.run([programs / "blockwarp-scene", "-o", clip, *options], check=True)
        truth = np.fromfile(flo, "<f4", offset=12).reshape(HEIGHT, WIDTH, 2).transpose(2, 0, 1)
        frame_bytes = len(b"FRAME\n") + WIDTH * HEIGHT * 3 // 2
        frames = np.fromfile(clip, np.uint8)[-2 * frame_bytes :].reshape(2, -1)
    reference, current = frames[:, len(b"FRAME\n") :][:, : WIDTH * HEIGHT].reshape(2, HEIGHT, WIDTH)
    flow, confidence = blockwarp.flow(current, reference, confidence=True)
    fastest = float(np.percentile(np.hypot(*truth), 90))
    panels = {
        "The picture": current / 255,
        "The true flow": colours(truth, fastest),
        "Confidence": confidence[0],
        "blockwarp.flow": colours(flow, fastest),
    }
    figure = Figure(figsize=(12.8, 7.8), layout="constrained")
    for index, (title, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(2, 2, index, title=title)
        axes.imshow(panel, cmap="gray", vmin=0, vmax=1)
        axes.set_axis_off()
    figure.savefig(picture, pil_kwargs={"quality": 80})


def draw_peers(results: Path, plot: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="ms a pair, on one CPU thread")
    axes.set_ylabel("End-point error, px")
    for name, result in json.loads(results.read_text()).items():
        point = result["ms"], result["error"]
        is_ours = name.startswith("blockwarp")
        axes.plot(*point, "o", color="C1" if is_ours else "C0")
        label, offset = f"{name}: {point[1]:.2f}", (0, -14 if is_ours else 7)
        axes.annotate(label, point, xytext=offset, textcoords="offset points", ha="center")
    axes.margins(x=0.3, y=0.1)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    # So that the same results give the same file.
    with mpl.rc_context({"svg.hashsalt": "blockwarp", "svg.fonttype": "none"}):
        figure.savefig(plot, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    draw_scene(parser.parse_args().programs, ROOT / "docs/images/dense.jpg")
    draw_peers(ROOT / "bench/results/flow/results.json", ROOT / "docs/images/dense-peers.svg")


if __name__ == "__main__":
    main()
