#!/usr/bin/env python3
"""Rewrites the README's table of figures from the H100's results and the encoder's."""

import argparse
import json
import re
import sys
from pathlib import Path
from statistics import median
from typing import Literal

from report import ROOT, Row, figure, filled, read_rows

sys.path.insert(0, str(ROOT / "bench/encoder"))
from summarise import Results, by_clip

TABLE = re.compile(r"(<!-- (headlines) -->\n).*?(<!-- end -->)", re.DOTALL)
TIMES = "\N{MULTIPLICATION SIGN}"


def headlines(rows: list[Row], encoder: Results) -> dict[str, str]:
    def value(name: str, field: Literal["ours", "peer", "ratio"] = "ours") -> float:
        found = next((row[field] for row in rows if row["name"] == name), None)
        return found if found is not None else sys.exit(f"the results lack {name}")

    def ours(name: str) -> str:
        return figure(value(name))

    def times(name: str) -> str:
        ratio = value(name, "ratio")
        return f"{ratio:.{0 if ratio >= 10 else 1}f}{TIMES}"

    def x265(setting: str) -> str:
        clips = by_clip(encoder, setting)
        speed_up, size = median(c.speed_up for c in clips), median(c.bd_rate for c in clips)
        return f"{speed_up:.1f}{TIMES} as fast, and {size:+.1f}% in size at equal PSNR"

    search = "cuda/kernels/all PUs, range 32"
    sintel = "accuracy/sintel/end-point error, dense"
    paint = "oilpaint/kernels/radius 5, 20 levels"
    batch = "jpeg/nvjpeg/batch/all threads"
    photo = "jpeg/nvjpeg/single/12 MP"
    return {
        "Motion search with the default options, 1080p": f"{ours('cuda/default/1080p')} frames/s",
        "All of `ffmpeg -i IN -vf gpu_me -f null -`": (
            f"{ours('cuda/commands/gpu_me')} frames/s: "
            f"{value('cuda/commands/gpu_me', 'ratio'):.0%} of the decoder's rate alone"
        ),
        "Every vector within ±32 for all 593 blocks of HEVC's tree, 1080p": (
            f"{ours(f'{search}, time')} ms: {value(search, 'ratio'):.0%} of the card's SAD peak, "
            f"{times(f'{search}, time')} a kernel with a thread for each candidate"
        ),
        "The same in [OpenCL](docs/performance.md#opencl)": (
            f"{ours('opencl/kernels/all PUs, range 32')} ms"
        ),
        f"16{TIMES}16 at ±16, one CPU thread": (
            f"{times('cpu/mestimate/block 16, range 16')} FFmpeg's `mestimate`"
        ),
        "[Dense flow](docs/flow.md), 1080p": f"{ours('cuda/flow/1920x1080, 16 to a call')} pairs/s",
        "Its error on a Sintel pair, which was among those tuned on": (
            f"{value(sintel):.2f} px; OpenCV's DIS has {value(sintel, 'peer'):.2f}"
        ),
        "[x265](docs/encoder.md) `slow` with `gpu-me=prune`, the median of unseen clips": x265(
            "slow gpu-me=prune"
        ),
        "The same with `gpu-me-filter=1`": x265("slow gpu-me=prune gpu-me-filter=1"),
        "Denoising, doubling the rate, and stabilising, 1080p": (
            f"{ours('filters/speed/denoise/preset=good')}; "
            f"{ours('filters/speed/interpolate/fps=50')}; "
            f"{ours('filters/speed/stabilize')} frames/s out"
        ),
        "Oil paint, 1080p": (
            f"{ours(paint)} ms: {times(paint)} a kernel that counts each histogram anew; "
            f"{ours('oilpaint/stream/pinned frames')} frames/s from host to host"
        ),
        "Oil paint, one CPU thread": f"{times('oilpaint/opencv/radius 5, 20 levels')} OpenCV",
        "JPEG, a batch of 1080p photos": (
            f"{ours(batch)} images/s: {times(batch)} nvJPEG's hardware decoder"
        ),
        "JPEG, one 12 MP photo": f"{ours(photo)} ms: {times(photo)} nvJPEG",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", type=Path, default=ROOT / "README.md")
    arguments = parser.parse_args()

    results = ROOT / "bench/results"
    on_cpu = read_rows(results / "x86-64-2-cores.json")
    accuracy = [row for row in on_cpu if row["name"].startswith("accuracy/")]  # Alike everywhere.
    figures = headlines(
        read_rows(results / "nvidia-h100-80gb-hbm3.json") + accuracy,
        json.loads((results / "encoder/results.json").read_text()),
    )
    lines = ["| | |", "|---|---|", *(f"| {what} | {text} |" for what, text in figures.items())]
    page = arguments.page.read_text()
    arguments.page.write_text(TABLE.sub(lambda match: filled(match, ["\n".join(lines)]), page))


if __name__ == "__main__":
    main()
