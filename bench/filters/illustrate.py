#!/usr/bin/env python3
"""Draws the pictures of the three filters' pages of the manual, from the sample scene."""

import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CROP = "crop=400:300:{}"
SHAKE = "rotate=0.008*sin(n*1.9),crop=1200:676:40+9*sin(n*1.1):22+9*sin(n*n):exact=1"
STILL = "trim=end_frame=1,loop=40:1,setpts=N/30/TB"
FAST = "select=not(mod(n\\,4)),setpts=N/25/TB,fps=25"

# For each page: what is done to the scene, the frame to show, and the graph of each panel.
PICTURES = {
    "denoise": (
        "trim=start_frame=55,noise=alls=24:allf=t," + CROP.format("440:150"),
        5,
        ["null", "gpu_denoise=preset=fast", "gpu_denoise"],
    ),
    "interpolate": (
        FAST,
        31,
        [
            f"{graph},{CROP.format('440:150')}"
            for graph in ("gpu_interpolate=50:blend", "minterpolate=50", "gpu_interpolate=50")
        ],
    ),
    "stabilize": (
        f"trim=start_frame=60,{STILL},{SHAKE}",
        28,
        [
            f"{graph},tmix=16,crop=600:300:300:140"
            for graph in ("crop=0.9*iw:0.9*ih,scale=1200:676", "gpu_stabilize")
        ],
    ),
}


def main() -> None:
    programs = ROOT / "build/bin"
    with tempfile.NamedTemporaryFile(suffix=".y4m") as scene:
        subprocess.run([programs / "blockwarp-scene", "-o", scene.name, "--frames=85"], check=True)
        for page, (before, frame, panels) in PICTURES.items():
            labels = "".join(f"[{n}_]" for n in range(len(panels)))
            graph = f"{before},split={len(panels)}{labels};"
            for n, panel in enumerate(panels):
                graph += f"[{n}_]{panel},trim=start_frame={frame},setpts=PTS-STARTPTS[{n}_];"
            graph += f"{labels}hstack={len(panels)}"
            source = ("-v", "error", "-y", "-i", scene.name, "-filter_complex", graph)
            picture = ("-frames:v", "1", "-q:v", "3", ROOT / f"docs/images/{page}.jpg")
            subprocess.run([programs / "ffmpeg", *source, "-bitexact", *picture], check=True)


if __name__ == "__main__":
    main()
