"""Speed-up and Bjontegaard's delta rate of one setting against another."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from encodes import Encode

Quality = Literal["psnr_y", "psnr_yuv"]


@dataclass(frozen=True)
class Comparison:
    speed_up: float
    bd_rate: float  # Percent.


def bd_rate(anchor: list[Encode], test: list[Encode], quality: Quality) -> float:
    """The mean gap between cubics of log(size) in PSNR, over the PSNRs that both reach."""
    low = max(min(encode[quality] for encode in curve) for curve in (anchor, test))
    high = min(max(encode[quality] for encode in curve) for curve in (anchor, test))

    def mean_log_size(curve: list[Encode]) -> float:
        psnrs = [encode[quality] for encode in curve]
        sizes = np.log([encode["bytes"] for encode in curve])
        area = np.polynomial.Polynomial.fit(psnrs, sizes, len(curve) - 1).integ()
        return float(area(high) - area(low)) / (high - low)

    return 100 * float(np.expm1(mean_log_size(test) - mean_log_size(anchor)))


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
