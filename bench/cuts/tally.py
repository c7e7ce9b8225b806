#!/usr/bin/env python3
"""Precision, recall and F1 of scene cuts. Run, it rewrites their table in bench/results/cuts/."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import TypedDict

ROOT = Path(__file__).resolve().parents[2]
SECTION = re.compile(r"(<!-- scene cuts -->\n).*?(<!-- end -->)", re.DOTALL)


class Tally(TypedDict):
    found: int
    missed: int
    false: int


# By class of film, and then by detector.
Results = dict[str, dict[str, Tally]]


def count(tally: Tally, cuts: list[int], flagged: list[int]) -> None:
    """A cut is found by one flag within a frame of it. Every other flag is false."""
    found = sum(any(abs(frame - cut) <= 1 for frame in flagged) for cut in cuts)
    tally["found"] += found
    tally["missed"] += len(cuts) - found
    tally["false"] += len(flagged) - found


def f1(tally: Tally) -> float:
    return 2 * tally["found"] / (2 * tally["found"] + tally["missed"] + tally["false"])


def cell(tally: Tally, is_best: bool) -> str:
    found, score = tally["found"], f"{f1(tally):.2f}"
    precision = f"{found / (found + tally['false']):.2f}" if found + tally["false"] else "none"
    recall = found / (found + tally["missed"])
    return f"{f'**{score}**' if is_best else score} ({precision}, {recall:.2f})"


def table(results: Results) -> str:
    detectors = list(next(iter(results.values())))
    lines = ["| Class | " + " | ".join(detectors) + " |", "|---" * (len(detectors) + 1) + "|"]
    for name, tallies in results.items():
        best = max(map(f1, tallies.values()))
        cells = (cell(tally, f1(tally) == best) for tally in tallies.values())
        lines.append(f"| {name} | " + " | ".join(cells) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    results: Results = json.loads((ROOT / "bench/results/cuts/results.json").read_text())
    page = ROOT / "bench/results/cuts/README.md"
    old = page.read_text()
    new = SECTION.sub(lambda match: f"{match[1]}\n{table(results)}\n\n{match[2]}", old)
    if not arguments.check:
        page.write_text(new)
    elif new != old:
        sys.exit(f"{page} is stale: run bench/cuts/tally.py")


if __name__ == "__main__":
    main()
