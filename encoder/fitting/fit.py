#!/usr/bin/env python3
"""Fits the policy of me_core/hints/policy.h to collect.py's traces, and prints fitted_policy.cpp.

Each trial's score z minimises gain * softplus(-z) + price * time * softplus(z), whose minimum
lies at the logarithm of expected gain over expected price. So z >= 0 is a trial worth making.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from traces import PRESETS, TRIALS, WHOLE, gains, times

# The share of the stream's bits that all of an encode's analysis time is worth, at haste 0.
PRICES = {"veryslow": 0.07, "slow": 0.16, "medium": 0.18}

EVIDENCE, NEURONS, FINDINGS = 28, 24, 4
IS_SMALLEST = 3  # In the evidence.
ONE, WEIGHT_ONE, LIMIT = 32, 256, 2047
STEPS, BATCH = 12000, 1024


@dataclass
class Examples:
    """One for each CU and each set of findings under which it was asked about."""

    evidence: np.ndarray
    findings: np.ndarray
    gain: np.ndarray  # For each trial; 0 for those not asked about.
    price: np.ndarray


def read_examples(folder: Path) -> Examples:
    parts = []
    for preset in PRESETS:
        records = np.load(folder / f"{preset}.npz")["records"]
        price = times(records)
        gain = gains(records) / PRICES[preset]
        # With nothing else to fall back on, going without would cost time rather than save it.
        is_needed = np.isinf(gain)
        gain, price = np.where(is_needed, 2 * price, gain), np.where(is_needed, 0, price)
        asked = records["findings"].copy()
        asked[asked[:, WHOLE] < 0] = -1  # x265 had ruled out the whole, so it had to split.
        asked[records["evidence"][:, IS_SMALLEST] > 0, WHOLE] = -1
        for findings in range(FINDINGS):
            weight = (asked == findings) * records["stands_for"][:, None]
            rows = weight.any(axis=1)
            evidence = records["evidence"][rows, :EVIDENCE].astype(np.float32) / ONE
            labels = np.full(len(evidence), findings)
            parts.append((evidence, labels, (weight * gain)[rows], (weight * price)[rows]))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def train(examples: Examples) -> list[np.ndarray]:
    """Adam, on examples drawn in proportion to what is at stake in them."""
    random = np.random.default_rng(1)
    stake = (examples.gain + examples.price).sum(axis=1, dtype=np.float64)
    chance = np.sqrt(stake) / np.sqrt(stake).sum()
    draws = random.choice(len(stake), (STEPS, BATCH), p=chance)
    # Otherwise a few huge gains would dominate a batch.
    scale = (np.minimum(1, np.quantile(stake[draws[:100]], 0.99) / stake) / chance)[:, None]
    scale /= (scale[:, 0] * stake)[draws[:100]].mean()
    gain, price = ((side * scale).astype(np.float32) for side in (examples.gain, examples.price))
    centre = examples.evidence.mean(axis=0)
    evidence = examples.evidence - centre

    parameters = [
        random.normal(0, 0.3, (NEURONS, EVIDENCE)).astype(np.float32),
        np.zeros((FINDINGS, NEURONS), np.float32),
        random.normal(0, 0.1, (TRIALS, NEURONS)).astype(np.float32),
        np.zeros(TRIALS, np.float32),
    ]
    means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    for step, rows in enumerate(draws, 1):
        inner, inner_biases, outer, outer_biases = parameters
        findings = np.eye(FINDINGS, dtype=np.float32)[examples.findings[rows]]
        neurons = np.maximum(evidence[rows] @ inner.T + findings @ inner_biases, 0)
        odds = np.exp2(np.clip(neurons @ outer.T + outer_biases, -40, 40))
        error = (price[rows] * odds - gain[rows]) / (1 + odds) / BATCH
        back = error @ outer * (neurons > 0)
        slopes = [back.T @ evidence[rows], findings.T @ back, error.T @ neurons, error.sum(axis=0)]
        rate = 0.01 * min(step / 200, 1 - step / STEPS)
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / step) * (slope**2 - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-9) + 0.02 * parameter)
    parameters[1] -= parameters[0] @ centre
    return parameters


def report(examples: Examples, parameters: list[np.ndarray]) -> None:
    inner, inner_biases, outer, outer_biases = parameters
    neurons = np.maximum(examples.evidence @ inner.T + inner_biases[examples.findings], 0)
    is_dropped = neurons @ outer.T + outer_biases < 0
    for name, stake in (("time saved", examples.price), ("gain lost", examples.gain)):
        shares = (stake * is_dropped).sum(axis=0) / stake.sum(axis=0)
        print(f"{name:>10}, by trial:", *(f"{share:4.0%}" for share in shares), file=sys.stderr)


def source_code(parameters: list[np.ndarray]) -> str:
    tables = []
    for parameter, one in zip(parameters, (WEIGHT_ONE, ONE, WEIGHT_ONE, ONE), strict=True):
        fixed = np.rint(parameter * one).astype(int)
        if np.abs(fixed).max() > LIMIT:
            sys.exit("a weight is too large for policy.h's sums")
        tables.append(str(fixed.tolist()).replace("[", "{").replace("]", "}"))
    return (
        "// Written by encoder/fitting/fit.py.\n"
        '#include "me_core/hints/hints.hpp"\n\nnamespace bw::me {\n\n'
        f"const Policy kFittedPolicy = {{{', '.join(tables)}}};\n\n"
        "} // namespace bw::me"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path, help="the folder that collect.py wrote")
    examples = read_examples(parser.parse_args().traces)
    parameters = train(examples)
    report(examples, parameters)
    print(source_code(parameters))


if __name__ == "__main__":
    main()
