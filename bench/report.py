#!/usr/bin/env python3
"""Rewrites the tables of bench/results/README.md from bench/results/*.json, one file a machine.

A table stands between `<!-- results: PREFIX... -->` and `<!-- end -->`, and holds the rows whose
names begin with one of the prefixes. After `<!-- grid: PREFIX -->`, rows named PREFIXline/column
stand side by side instead.
"""

import argparse
import json
import re
import sys
from itertools import groupby
from pathlib import Path
from typing import NotRequired, TypedDict

ROOT = Path(__file__).resolve().parent.parent
TABLE = re.compile(r"(<!-- results: ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
GRID = re.compile(r"(<!-- grid: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


class Row(TypedDict):
    """As `blockwarp-bench --json` writes it."""

    name: str
    ours: float | None
    peer: float | None
    unit: str | None
    ratio: float | None
    device: str | None
    input: NotRequired[str]
    against: NotRequired[str]
    target: NotRequired[str]
    met: NotRequired[bool]
    skipped: NotRequired[str]
    failed: NotRequired[str]


Grid = dict[str, dict[str, Row]]


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.{4 if abs(value) >= 10 else 3}g}"


def table_line(row: Row) -> str:
    peer = f"{figure(row['peer'])} ({row['against']})" if "against" in row else ""
    verdict = "met" if row.get("met") else "**missed**"
    target = f"{row['target']}: {verdict}" if "target" in row else ""
    ours = f"{figure(row['ours'])} {row['unit']}"
    cells = [row["name"], row.get("input", ""), ours, peer, figure(row["ratio"]), target]
    return "| " + " | ".join(cells) + " |"


def machine_section(machine: str, rows: list[Row]) -> list[str]:
    """A table for each of the machine's devices, and a line for what was not measured."""
    header = "| Benchmark | Input | blockwarp | Peer | Ratio | Target |\n|---|---|--:|---|--:|---|"
    measured = (row for row in rows if row["device"] is not None)
    paragraphs = []
    for device, group in groupby(measured, key=lambda row: row["device"]):
        paragraphs.append(f"`{machine}`: {device}")
        paragraphs.append("\n".join([header, *map(table_line, group)]))
    for row in rows:
        if "skipped" in row:
            paragraphs.append(f"`{machine}` skipped {row['name']}: {row['skipped']}")
        if "failed" in row:
            paragraphs.append(f"`{machine}` **failed** {row['name']}: {row['failed']}")
    return paragraphs


def without_repeats(results: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """Drops a machine that only skipped what another measured, or has just another's figures."""
    kept: dict[str, list[Row]] = {}
    seen: list[list[str]] = []
    for machine, rows in results.items():
        if all("skipped" in row for row in rows):
            continue
        lines = [table_line(row) for row in rows]
        if lines not in seen:
            seen.append(lines)
            kept[machine] = rows
    return kept or results


def grid_of(rows: list[Row], prefix: str) -> Grid:
    """The measured rows, by line and then by column."""
    grid: Grid = {}
    for row in rows:
        if row["name"].startswith(prefix) and row["ours"] is not None:
            line, column = row["name"].removeprefix(prefix).split("/")
            grid.setdefault(line, {})[column] = row
    return grid


def grid_section(machine: str, grid: Grid) -> list[str]:
    """The peer's time and then ours, the shortest of each line in bold."""
    first_line = next(iter(grid.values()))
    first = next(iter(first_line.values()))
    header = [str(first["unit"]), first["against"], *(f"`{column}`" for column in first_line)]
    lines = ["| " + " | ".join(header) + " |", "|---" + "|--:" * (len(header) - 1) + "|"]
    for name, line in grid.items():
        rows = [line[column] for column in first_line]
        best = min(rows, key=lambda row: row["ours"] or 0)
        ours = (
            f"**{figure(row['ours'])}**" if row is best else figure(row["ours"]) for row in rows
        )
        lines.append("| " + " | ".join([name, figure(rows[0]["peer"]), *ours]) + " |")
    return [f"`{machine}`: {first['device']}", "\n".join(lines)]


def filled(match: re.Match[str], paragraphs: list[str]) -> str:
    body = "\n\n".join(paragraphs or ["Not measured yet."])
    return f"{match[1]}\n{body}\n\n{match[3]}"


def rewrite(page: str, results: dict[str, list[Row]]) -> str:
    def fill(match: re.Match[str]) -> str:
        prefixes = tuple(match[2].split())
        paragraphs = []
        chosen = {
            machine: [row for row in rows if row["name"].startswith(prefixes)]
            for machine, rows in results.items()
        }
        for machine, rows in without_repeats(chosen).items():
            paragraphs += machine_section(machine, rows)
        return filled(match, paragraphs)

    def fill_grid(match: re.Match[str]) -> str:
        paragraphs = []
        for machine, rows in results.items():
            if grid := grid_of(rows, match[2]):
                paragraphs += grid_section(machine, grid)
        return filled(match, paragraphs)

    return GRID.sub(fill_grid, TABLE.sub(fill, page))


def read_rows(path: Path) -> list[Row]:
    try:
        rows: list[Row] = json.loads(path.read_text())
    except ValueError as error:
        sys.exit(f"{path}: {error}")
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and Row.__required_keys__ <= row.keys() for row in rows
    ):
        sys.exit(f"{path}: not the output of blockwarp-bench --json")
    return rows


def read_results(folder: Path) -> dict[str, list[Row]]:
    return {path.stem: read_rows(path) for path in sorted(folder.glob("*.json"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results")
    parser.add_argument("--page", type=Path, default=ROOT / "bench/results/README.md")
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()

    results = read_results(arguments.results)
    old = arguments.page.read_text()
    new = rewrite(old, results)
    if not arguments.check:
        arguments.page.write_text(new)
    elif new != old:
        sys.exit(f"{arguments.page} is stale: run bench/report.py")


if __name__ == "__main__":
    main()
