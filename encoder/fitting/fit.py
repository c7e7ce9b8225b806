#!/usr/bin/env python3
"""Fits the policies that prune, and rewrites the two files that hold them. Run trace.sh first.

What a trial is worth depends on which others are made. So x265's policy is fitted in rounds: the
first makes every trial, and each later one encodes under the policy of all before it.

The library's policy, for encoders that measure nothing for it, is fitted to the first round.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from material import EXCERPTS, make_excerpt
from network import Examples, Network, train
from traces import INPUT, TRIAL, Encode, trace

ROOT = Path(__file__).resolve().parents[2]
ROUNDS, STEPS = 3, 9000
NEURONS, LIBRARY_NEURONS = 48, 24
HASTES = (0, 4, 0, -6, 0, 8)
FORMATTER = "clang-format-22"

# The library's policy must guess more, so it takes a price that is lower by this factor. It also
# makes up for the first round's times, of which pruning leaves about half.
LIBRARY_CAUTION = 4


def encodes_of(excerpts: list[Path], round_number: int) -> list[Encode]:
    """Two CRFs of each excerpt at two presets, and one of every third at veryslow."""
    cases = [(excerpt, "veryslow", 20 + 5 * (i % 4)) for i, excerpt in enumerate(excerpts[::3])]
    for i, excerpt in enumerate(excerpts):
        for turn, preset in enumerate(("medium", "slow")):
            cases += [(excerpt, preset, crf + 5 * ((i + turn) % 2)) for crf in (20, 30)]
    return [
        Encode(*case, HASTES[(i // 4 + i + round_number) % len(HASTES)] if round_number else 0)
        for i, case in enumerate(cases)
    ]


def fit_for_x265(rows: np.ndarray) -> Network:
    trial = rows["trial"].astype(int)
    return train(
        Examples(rows["inputs"], trial, trial, rows["gain"], rows["price"]), NEURONS, STEPS
    )


def fit_for_library(rows: np.ndarray) -> Network:
    is_inter = rows["inputs"][:, INPUT["kIsIntraSlice"]] == 0
    rows = rows[is_inter & (rows["trial"] <= TRIAL["kTrialSplit"])]
    inputs = rows["inputs"]
    findings = (inputs[:, INPUT["kBestIsSkip"]] > 0) + 2 * (inputs[:, INPUT["kSplitGain"]] > 0)
    examples = Examples(
        inputs[:, : INPUT["kHaste"]],
        findings,
        rows["trial"].astype(int),
        rows["gain"],
        rows["price"] / LIBRARY_CAUTION,
    )
    return train(examples, LIBRARY_NEURONS, STEPS)


def write_source(path: Path, opening: str, namespace: str, tables: list[np.ndarray]) -> None:
    numbers = str([table.tolist() for table in tables]).replace("[", "{").replace("]", "}")
    text = f"{opening}\n\nnamespace {namespace} {{\n\nconst Policy kFittedPolicy = {numbers};\n\n}}"
    command = [FORMATTER, f"--assume-filename={path}"]
    path.write_text(subprocess.check_output(command, input=text + "\n", text=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("data", type=Path, help="the folder of BLOCKWARP_TEST_DATA")
    arguments = parser.parse_args()
    if not shutil.which(FORMATTER):
        parser.error(f"{FORMATTER} must be on the PATH, to write the results")
    build: Path = arguments.build.resolve()

    rounds: list[np.ndarray] = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        folder = Path(scratch)
        excerpts = [make_excerpt(name, build / "bin", arguments.data, folder) for name in EXCERPTS]
        policy = folder / "policy"
        policy.write_bytes(bytes(1 << 16))  # Every score is 0, and so every trial is made.
        for number in range(ROUNDS):
            print(f"round {number + 1} of {ROUNDS}", file=sys.stderr)
            jobs = encodes_of(excerpts, number)
            traces = pool.map(lambda job: trace(job, policy, build, arguments.backend), jobs)
            rounds.append(np.concatenate(list(traces)))
            tables = fit_for_x265(np.concatenate(rounds)).tables()
            policy.write_bytes(b"".join(table.tobytes() for table in tables))

    written = "// Written by encoder/fitting/fit.py.\n"
    licence = "// SPDX-License-Identifier: GPL-2.0-or-later\n"
    opening = f'{licence}{written}#include "gpu_me_policy.h"'
    write_source(ROOT / "encoder/gpu_me_fitted.cpp", opening, "X265_NS", tables)
    weights, *rest = fit_for_library(rounds[0]).tables()
    opening = f'{written}#include "me_core/hints/hints.hpp"'
    write_source(ROOT / "me_core/hints/fitted_policy.cpp", opening, "bw::me", [weights.T, *rest])


if __name__ == "__main__":
    main()
