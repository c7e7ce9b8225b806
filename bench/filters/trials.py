"""Inputs whose true result is known, each with the judge of what a filter makes of it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from excerpts import Frames, luma

Trial = tuple[Frames, Callable[[Frames], float]]  # An input, and the judge of its result.
SIGMA = 10


def psnr(result: Frames, truth: Frames, scored: slice) -> float:
    """The mean over the scored frames, of luma. `result` may be luma alone."""
    wanted = luma(truth[scored])
    errors = result[scored, : wanted.shape[1]].astype(np.int32) - wanted
    return float(np.mean(10 * np.log10(255**2 / np.mean(errors**2, axis=(1, 2)))))


def noisy(clean: Frames, seed: int) -> Trial:
    """Frames that lack three neighbours on either side are not scored."""
    given = np.random.default_rng(seed).normal(clean, SIGMA).round().clip(0, 255)
    return given.astype(np.uint8), partial(psnr, truth=clean, scored=slice(3, len(clean) - 3))


def halved(whole: Frames) -> Trial:
    """Every other frame is dropped. Those near the ends are not scored."""
    return whole[::2], partial(psnr, truth=whole, scored=slice(3, len(whole) - 5, 2))
