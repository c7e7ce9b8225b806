#!/usr/bin/env python3
"""Rewrites the table of bench/results/cuda-and-opencl.md from bench/results/*.json.

The GPU's rows and the CPU's may come from two machines, since few GPU hosts have a driver for both.
"""

import argparse
import re
import sys
from pathlib import Path

from report import ROOT, Row, figure, filled, read_results

TABLE = re.compile(r"(<!-- (study) -->\n).*?(<!-- end -->)", re.DOTALL)
HEADER = [
    "| Kernel | CUDA, ms | OpenCL, ms | CUDA ÷ OpenCL | OpenCL on the CPU, ms | CPU ÷ GPU |",
    "|---|--:|--:|--:|--:|--:|",
]


def kernels_of(results: dict[str, list[Row]], *benchmarks: str) -> dict[str, Row]:
    """By kernel, from the first machine that measured any."""
    for rows in results.values():
        kernels = {
            row["name"].removeprefix(f"{benchmark}/"): row
            for benchmark in benchmarks
            for row in rows
            if row["name"].startswith(f"{benchmark}/")
        }
        if kernels:
            return kernels
    return {}


def line(kernel: str, gpu: Row, cpu: Row | None) -> str:
    on_cpu = cpu["ours"] if cpu else None
    slower = on_cpu / gpu["ours"] if on_cpu and gpu["ours"] else None
    figures = map(figure, [gpu["peer"], gpu["ours"], gpu["ratio"], on_cpu, slower])
    return "| " + " | ".join([kernel, *figures]) + " |"


def paragraphs(results: dict[str, list[Row]]) -> list[str]:
    gpu = kernels_of(results, "opencl/published", "opencl/kernels")
    cpu = kernels_of(results, "opencl/cpu")
    lines = [line(kernel, row, cpu.get(kernel)) for kernel, row in gpu.items()]
    settings = {
        f"- {kind}: {row['device']}, on {row['input']}": None
        for kind, rows in [("GPU", gpu), ("CPU", cpu)]
        for row in rows.values()
    }
    return ["\n".join(HEADER + lines), "\n".join(settings)] if gpu else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results")
    parser.add_argument("--page", type=Path, default=ROOT / "bench/results/cuda-and-opencl.md")
    arguments = parser.parse_args()

    body = paragraphs(read_results(arguments.results))
    page, count = TABLE.subn(lambda match: filled(match, body), arguments.page.read_text())
    if count == 0:
        sys.exit(f"{arguments.page} has no <!-- study --> table")
    arguments.page.write_text(page)


if __name__ == "__main__":
    main()
