"""Speed-up and Bjontegaard's delta rate of one setting against another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from encodes import Encode

Quality = Literal["psnr_y", "psnr_yuv", "ssim", "vmaf"]


@dataclass(frozen=True)
class Comparison:
    speed_up: float
    bd_rate: float  # Percent.


def in_decibels(encode: Encode, quality: Quality) -> float:
    """VMAF flattens out towards 100, which a cubic cannot follow."""
    return -10 * math.log10(1 - encode["vmaf"] / 101) if quality == "vmaf" else encode[quality]


def bd_rate(anchor: list[Encode], test: list[Encode], quality: Quality) -> float:
    """The mean gap between cubics of log(size) in quality, over the range that both reach."""
    qualities = [[in_decibels(encode, quality) for encode in curve] for curve in (anchor, test)]
    low, high = max(map(min, qualities)), min(map(max, qualities))

    def mean_log_size(curve: list[Encode], scores: list[float]) -> float:
        sizes = np.log([encode["bytes"] for encode in curve])
        area = np.polynomial.Polynomial.fit(scores, sizes, len(curve) - 1).integ()
        return float(area(high) - area(low)) / (high - low)

    gap = mean_log_size(test, qualities[1]) - mean_log_size(anchor, qualities[0])
    return 100 * math.expm1(gap)


def compare(
    encodes: list[Encode], clip: str, setting: str, anchor: str, quality: Quality = "psnr_y"
) -> Comparison:
    curves = [
        [encode for encode in encodes if (encode["clip"], encode["setting"]) == (clip, name)]
        for name in (anchor, setting)
    ]
    before, after = (sum(encode["cpu_seconds"] for encode in curve) for curve in curves)
    return Comparison(before / after, bd_rate(curves[0], curves[1], quality))


def mean(comparisons: Iterable[Comparison]) -> Comparison:
    every = list(comparisons)
    return Comparison(fmean(c.speed_up for c in every), fmean(c.bd_rate for c in every))
