#!/usr/bin/env python3
"""Rewrites the table of peers in each filter's page of the manual from peers.py's results."""

import json
import re
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TABLE = re.compile(r"(?<=<!-- peers -->\n).*?(?=<!-- end -->)", re.DOTALL)
SCORES = {"denoise": "Luma PSNR, dB", "interpolate": "Luma PSNR, dB", "stabilize": "Jitter, px"}


def table(score: str, rows: dict[str, Any]) -> str:
    lines = [f"| | {score} | Frames in a CPU second |", "|---|--:|--:|"]
    lines += [
        f"| {name} | {mean(row['scores']):.2f} | {row['rate']:,.1f} |" for name, row in rows.items()
    ]
    return "\n" + "\n".join(lines) + "\n\n"


def main() -> None:
    results = json.loads((ROOT / "bench/results/filters/results.json").read_text())
    for name, score in SCORES.items():
        page = ROOT / f"docs/{name}.md"
        page.write_text(TABLE.sub(table(score, results[name]), page.read_text()))


if __name__ == "__main__":
    main()
