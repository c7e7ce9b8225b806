#!/usr/bin/env python3
"""Rewrites the manual's tables of peers from the results of peers.py and plugin.py."""

import json
import re
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TABLE = re.compile(r"(?<=<!-- peers -->\n).*?(?=<!-- end -->)", re.DOTALL)
SCORES = {"denoise": "Luma PSNR, dB", "interpolate": "Luma PSNR, dB", "stabilize": "Jitter, px"}


def table(score: str, rate: str, rows: dict[str, Any]) -> str:
    lines = [f"| | {score} | {rate} |", "|---|--:|--:|"]
    lines += [
        f"| {name} | {mean(row['scores']):.2f} | {row['rate']:,.1f} |" for name, row in rows.items()
    ]
    return "\n" + "\n".join(lines) + "\n\n"


def rewrite(name: str, text: str) -> None:
    page = ROOT / f"docs/{name}.md"
    page.write_text(TABLE.sub(text, page.read_text()))


def main() -> None:
    results = json.loads((ROOT / "bench/results/filters/results.json").read_text())
    for name, score in SCORES.items():
        rewrite(name, table(score, "Frames in a CPU second", results[name]))

    plugin = json.loads((ROOT / "bench/results/filters/plugin.json").read_text())
    rate = f"Frames/s out, {plugin['device']} and {plugin['threads']} threads"
    rewrite("vapoursynth", table(SCORES["denoise"], rate, plugin["rows"]))


if __name__ == "__main__":
    main()
